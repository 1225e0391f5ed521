using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Meshkeep.Generator
{
    /// <summary>A primitive or named type, or an array, map or union of others.</summary>
    internal sealed class IdlType
    {
        internal string Name = "";
        internal List<IdlType> Parts = new();
    }

    /// <summary>A record with its fields, or an enum with its symbols.</summary>
    internal sealed class Definition
    {
        internal string Name = "";
        internal List<string> Symbols = new();
        internal List<(IdlType Type, string Name)> Fields = new();
    }

    /// <summary>Reads the part of Avro's IDL that the protocol uses, and refuses the rest.</summary>
    internal sealed class IdlParser
    {
        private readonly Queue<string> tokens;

        private IdlParser(string idl) =>
            tokens = new Queue<string>(Regex.Matches(Regex.Replace(idl, @"/\*[\s\S]*?\*/|//.*", " "), @"[\w.`]+|\S").Select(token => token.Value.Trim('`')));

        internal static List<Definition> Parse(string idl)
        {
            var parser = new IdlParser(idl);
            var definitions = new List<Definition>();
            while (parser.tokens.Count > 0)
            {
                if (parser.Skip("namespace") || parser.Skip("schema")) parser.NameBefore(";");
                else definitions.Add(parser.Skip("enum") ? parser.Enum() : parser.Record());
            }

            return definitions;
        }

        private Definition Enum() => new() { Name = NameBefore("{"), Symbols = ListBefore("}", tokens.Dequeue) };

        private Definition Record()
        {
            Expect("record");
            var record = new Definition { Name = NameBefore("{") };
            while (!Skip("}")) record.Fields.Add((Type(), NameBefore(";")));
            return record;
        }

        private IdlType Type()
        {
            var type = new IdlType { Name = tokens.Dequeue() };
            if (Skip("<")) type.Parts = ListBefore(">", Type);
            else if (Skip("{")) type.Parts = ListBefore("}", Type);
            return type;
        }

        private List<T> ListBefore<T>(string end, Func<T> item)
        {
            var items = new List<T> { item() };
            while (Skip(",")) items.Add(item());
            Expect(end);
            return items;
        }

        private string NameBefore(string next)
        {
            string name = tokens.Dequeue();
            Expect(next);
            return name;
        }

        private bool Skip(string token) => tokens.Peek() == token && tokens.TryDequeue(out _);

        private void Expect(string token)
        {
            if (!Skip(token)) throw new InvalidDataException($"expected '{token}' before: {string.Join(" ", tokens.Take(8))}");
        }
    }
}
