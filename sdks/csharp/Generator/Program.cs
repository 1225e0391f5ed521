using System;
using System.IO;

namespace Meshkeep.Generator
{
    /// <summary>Turns the protocol's IDL into C#. Unity compiles a package's sources itself, so the result is committed.</summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            if (args.Length != 3 || args[0] is not ("write" or "check"))
            {
                Console.Error.WriteLine("usage: Generator write|check PROTOCOL.avdl FRAMES.cs");
                return 2;
            }

            string code = new Emitter(IdlParser.Parse(File.ReadAllText(args[1]))).Emit();
            if (args[0] == "write") File.WriteAllText(args[2], code);
            if (File.ReadAllText(args[2]).Replace("\r\n", "\n", StringComparison.Ordinal) == code) return 0;
            Console.Error.WriteLine($"{args[2]} does not match {args[1]}; run sdks/csharp/build generate");
            return 1;
        }
    }
}
