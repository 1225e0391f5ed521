using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    /// <summary>Polls workers on the test's thread. One is shared, since joining takes longer than most tests.</summary>
    internal abstract class MeshFixture : IDisposable
    {
        private static readonly TimeSpan Patience = TimeSpan.FromSeconds(double.Parse(Environment.GetEnvironmentVariable("TEST_SECONDS") ?? "60", CultureInfo.InvariantCulture));
        private static Worker? shared;
        private static MeshFixture? current;

        private readonly List<Worker> own = new();
        private readonly List<IDisposable> resources = new();
        private readonly List<(Func<bool> Holds, TaskCompletionSource<bool> Done)> conditions = new();

        protected MeshFixture() => current = this;

        protected static Worker Mesh => shared ??= Worker.Join(Hooked(World.Options()));

        protected List<string> Errors { get; } = new();

        protected ConcurrentQueue<string> Warnings { get; } = new();

        /// <summary>Runs after each frame's polls.</summary>
        protected Action? EachFrame { get; set; }

        public void Dispose()
        {
            own.ForEach(worker => worker.Shutdown(TimeSpan.FromSeconds(5)));
            resources.ForEach(resource => resource.Dispose());
        }

        internal static string Unique(string prefix) => prefix + Guid.NewGuid().ToString("N")[..12];

        internal static void CloseShared() => shared?.Dispose();

        internal void ExpectNoErrors() => Check.Items("", Errors);

        internal void Await(Task task)
        {
            PollUntil(() => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        protected T Await<T>(Task<T> task)
        {
            Await((Task)task);
            return task.Result;
        }

        protected void PollUntil(Func<bool> condition)
        {
            for (var waited = Stopwatch.StartNew(); !condition(); Thread.Sleep(1))
            {
                if (waited.Elapsed > Patience) throw new TimeoutException($"still waiting, after the errors [{string.Join("; ", Errors)}] and warnings [{string.Join("; ", Warnings)}]");
                shared?.Poll();
                own.ToList().ForEach(worker => worker.Poll());
                EachFrame?.Invoke();
                foreach (var met in conditions.Where(each => each.Holds()).ToList())
                {
                    conditions.Remove(met);
                    met.Done.SetResult(true);
                }
            }
        }

        /// <summary>Continues between two polls.</summary>
        protected Task Until(Func<bool> condition)
        {
            conditions.Add((condition, new TaskCompletionSource<bool>()));
            return conditions[^1].Done.Task;
        }

        protected static async Task UntilStored(string key, Func<SavedEntity?, bool> condition)
        {
            while (!condition(await Mesh.PeekAsync(key)))
            {
            }
        }

        protected Worker Join(WorkerOptions options) => Own(Worker.Join(Hooked(options)));

        /// <summary>Starts another shared worker, for a test that ends the present one.</summary>
        protected Worker ReplaceShared()
        {
            Own(Mesh);
            shared = null;
            return Mesh;
        }

        private Worker Own(Worker worker)
        {
            own.Add(worker);
            return worker;
        }

        protected T Using<T>(T resource)
            where T : IDisposable
        {
            resources.Add(resource);
            return resource;
        }

        /// <summary>A new instance, which the shared worker gets since it is alone.</summary>
        protected async Task<Container> NewContainer()
        {
            Area area = Area.Instance(Unique("scope/"), "hall", new Vector3(64));
            Using(Mesh.Request(new[] { area }));
            await Until(() => Mesh.FindContainer(area.Id)?.IsReady == true);
            return Mesh.FindContainer(area.Id)!;
        }

        protected static Task<Player> Login(Worker? on = null, long gold = 0) => (on ?? Mesh).ClaimAsync(Unique("player:"), new Player { Gold = gold });

        private static WorkerOptions Hooked(WorkerOptions options)
        {
            if (options.Id.Length == 0) options.Id = Unique("w");
            options.Log = warning => current!.Warnings.Enqueue(warning);
            options.OnError ??= (where, thrown) => current!.Errors.Add($"{where}: {thrown.Message}");
            return options;
        }
    }
}
