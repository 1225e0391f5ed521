using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Meshkeep.Queries
{
    /// <summary>JSON as dictionaries, lists, strings, longs, doubles, booleans and null. Neither netstandard nor Unity has a library for that.</summary>
    internal sealed class Json
    {
        private static readonly Regex Token = new(@"\G\s*(""(?>[^""\\]+|\\.)*""|[^\s""{}\[\],:]+|\S)");
        private static readonly Regex Escape = new(@"\\(u....|.)");
        private static readonly Regex Unsafe = new(@"[^ -~]|[""\\]");

        private Match next;

        private Json(string text) => next = Token.Match(text);

        internal static object? Parse(string text) => new Json(text).Value();

        internal static string Write(object? value) => value switch
        {
            null => "null",
            bool flag => flag ? "true" : "false",
            string text => $"\"{Unsafe.Replace(text, character => $"\\u{(int)character.Value[0]:x4}")}\"",
            Dictionary<string, object?> map => "{" + string.Join(",", map.Select(pair => Write(pair.Key) + ":" + Write(pair.Value))) + "}",
            System.Collections.IEnumerable list => "[" + string.Join(",", list.Cast<object?>().Select(Write)) + "]",
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };

        private static string Unquote(string token) => Escape.Replace(token[1..^1], escape => escape.Value[1] == '/' ? "/" : Regex.Unescape(escape.Value));

        private object? Value() => Take() switch
        {
            "null" => null,
            "true" => true,
            "false" => false,
            "[" => Items("]", Value),
            "{" => new Dictionary<string, object?>(Items("}", Pair)),
            var token when token[0] == '"' => Unquote(token),
            var token when long.TryParse(token, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long whole) => whole,
            var token => (object)double.Parse(token, NumberStyles.Float, CultureInfo.InvariantCulture),
        };

        private KeyValuePair<string, object?> Pair()
        {
            string name = Unquote(Take());
            Expect(":");
            return new(name, Value());
        }

        private List<T> Items<T>(string end, Func<T> item)
        {
            var items = new List<T>();
            while (next.Groups[1].Value != end)
            {
                if (items.Count > 0) Expect(",");
                items.Add(item());
            }

            Take();
            return items;
        }

        private void Expect(string token)
        {
            if (Take() != token) throw new FormatException($"the JSON lacks a '{token}' before position {next.Index}");
        }

        private string Take()
        {
            string token = next.Success ? next.Groups[1].Value : throw new FormatException("the JSON is cut short");
            next = next.NextMatch();
            return token;
        }
    }
}
