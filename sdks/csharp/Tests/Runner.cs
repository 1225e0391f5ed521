using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    /// <summary>
    /// Runs the public methods of each class whose name ends in Test, or those that match the argument. It stands in for xUnit, so that
    /// the build needs no package source. Most tests need MESHKEEP_SIDECAR to be a TCP address, of a mesh without containers.
    /// </summary>
    internal static class Runner
    {
        private static int Main(string[] args)
        {
            if (args.FirstOrDefault() == "takeover") return Run("takeover", () => Takeover.Play(args[1])) ? 0 : 1;
            var outcomes = (
                from type in typeof(Runner).Assembly.GetTypes()
                where type.Name.EndsWith("Test", StringComparison.Ordinal)
                from method in type.GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
                let name = $"{type.Name}.{method.Name}"
                where Regex.IsMatch(name, args.FirstOrDefault() ?? "")
                select Run(name, () => Run(type, method))).ToList();
            MeshFixture.CloseShared();
            Console.WriteLine($"{outcomes.Count(passed => passed)} passed, {outcomes.Count(passed => !passed)} failed");
            return outcomes.Count > 0 && outcomes.All(passed => passed) ? 0 : 1;
        }

        private static void Run(Type type, MethodInfo method)
        {
            object test = Activator.CreateInstance(type);
            using (test as IDisposable)
            {
                if (method.Invoke(test, null) is Task task) ((MeshFixture)test).Await(task);
                (test as MeshFixture)?.ExpectNoErrors();
            }
        }

        private static bool Run(string name, Action test)
        {
            var watch = Stopwatch.StartNew();
            try
            {
                test();
                Console.WriteLine($"ok     {name} ({watch.ElapsedMilliseconds} ms)");
                return true;
            }
            catch (Exception e)
            {
                Console.WriteLine($"FAILED {name}: {(e is TargetInvocationException ? e.InnerException : e)}");
                return false;
            }
        }
    }
}
