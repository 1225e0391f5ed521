using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Meshkeep.Queries;

namespace Meshkeep
{
    /// <summary>One page of an answer. Its bytes are bounded, so it may be shorter than the limit before the end.</summary>
    public sealed class QueryPage
    {
        internal QueryPage(string json)
        {
            var page = (Dictionary<string, object?>)Json.Parse(json)!;
            Rows = ((List<object?>)page["rows"]!).Select(row => new Row((Dictionary<string, object?>)row!)).ToList();
            (After, Unreadable, Examined) = ((string)page["after"]!, (long)page["unreadable"]!, (long)page["examined"]!);
            NotUpgraded = (long)page["notUpgraded"]!;
        }

        /// <summary>What it found.</summary>
        public IReadOnlyList<Row> Rows { get; }

        /// <summary>For <see cref="EntityQuery.After"/>, or empty if nothing follows.</summary>
        public string After { get; }

        /// <summary>How many records it left out, since their state is damaged or has an unknown schema.</summary>
        public long Unreadable { get; }

        /// <summary>At least so many records of the type were saved under an older version of it, and were judged by their values as saved.</summary>
        public long NotUpgraded { get; }

        /// <summary>How many records it had to read, which shows whether an index served it.</summary>
        public long Examined { get; }
    }

    /// <summary>An entity that a query found, as it was last saved.</summary>
    public sealed class Row
    {
        private readonly Dictionary<string, object?> json;

        internal Row(Dictionary<string, object?> json) => this.json = json;

        /// <summary>Its key.</summary>
        public string Key => (string)json["key"]!;

        /// <summary>The name of its type.</summary>
        public string Type => (string)json["type"]!;

        /// <summary>Its display name.</summary>
        public string Name => (string)json["name"]!;

        /// <summary>Empty for the public world.</summary>
        public string Scope => (string)json["scope"]!;

        /// <summary>Empty aboard a carrier, and for an entity that is nowhere.</summary>
        public string Container => (string)json["container"]!;

        /// <summary>Its carrier's key, or empty.</summary>
        public string Carrier => (string)json["carrier"]!;

        /// <summary>Whether a worker holds it: for a player, whether it is online.</summary>
        public bool Held => (bool)json["held"]!;

        /// <summary>Rises with each save.</summary>
        public long Version => (long)json["version"]!;

        /// <summary>When it was last saved.</summary>
        public DateTimeOffset SavedAt => DateTimeOffset.FromUnixTimeMilliseconds((long)json["savedAt"]!);

        /// <summary>What JSON has: longs, doubles, strings, booleans, lists, dictionaries and null.</summary>
        public IReadOnlyDictionary<string, object?> Fields => (Dictionary<string, object?>)json["fields"]!;

        /// <summary>A whole number. Like the others, it throws <see cref="KeyNotFoundException"/> if the row has no such value.</summary>
        public long GetInt64(string field) => Get<long>(field);

        /// <summary>Any number. JSON has NaN and infinity only as text.</summary>
        public double GetDouble(string field) => Get<IConvertible>(field).ToDouble(CultureInfo.InvariantCulture);

        /// <summary>Text, an enum constant's stored name or a UUID.</summary>
        public string GetString(string field) => Get<string>(field);

        /// <summary>A boolean.</summary>
        public bool GetBoolean(string field) => Get<bool>(field);

        private T Get<T>(string field) =>
            Fields.GetValueOrDefault(field) is T value ? value : throw new KeyNotFoundException($"{Key} has no {typeof(T).Name} in {field}; its fields are [{string.Join(", ", Fields.Keys)}]");
    }
}
