using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Meshkeep.Queries;
using Meshkeep.State;

namespace Meshkeep
{
    /// <summary>How a condition compares a field with a value.</summary>
    public enum Comparison
    {
        /// <summary>With null, it finds the entities that have no value.</summary>
        EqualTo,

        /// <summary>With null, it finds those that have.</summary>
        NotEqualTo,

        /// <summary>Below the value.</summary>
        LessThan,

        /// <summary>Below it or equal.</summary>
        AtMost,

        /// <summary>Above the value.</summary>
        GreaterThan,

        /// <summary>Above it or equal.</summary>
        AtLeast,

        /// <summary>The text has this part, in any letter case.</summary>
        Contains,

        /// <summary>The text begins so.</summary>
        StartsWith,

        /// <summary>It equals one of a collection of values.</summary>
        OneOf,
    }

    /// <summary>A question about the stored entities. Fields go by their stored names, such as <c>stats.level</c>. Each method gives a changed copy.</summary>
    public sealed class EntityQuery
    {
        private readonly Dictionary<string, object?> json;

        private EntityQuery(Dictionary<string, object?> json) => this.json = json;

        /// <summary>The first 100 entities of a type, in the order of their keys.</summary>
        public static EntityQuery Of(string typeName) => new(new()
        {
            ["type"] = typeName,
            ["search"] = "",
            ["where"] = Array.Empty<object>(),
            ["sort"] = Array.Empty<object>(),
            ["select"] = Array.Empty<object>(),
            ["limit"] = 100,
            ["after"] = "",
        });

        /// <summary>The same for all types, which have only the record's own fields in common.</summary>
        public static EntityQuery OfAllTypes() => Of("");

        /// <summary>Adds a condition. No character of the value has a meaning, so it may be a player's text.</summary>
        public EntityQuery Where(string field, Comparison comparison, object? value)
        {
            IEnumerable<object> values = value is System.Collections.IEnumerable many and not string ? many.Cast<object>() : new[] { value }.OfType<object>();
            return Adding("where", new Dictionary<string, object?>
            {
                ["field"] = field,
                ["operator"] = StoredNames.OfConstant(comparison.ToString()),
                ["values"] = values.Select(TextOf).ToList(),
            });
        }

        /// <summary>Looks for a part of the key or the display name, in any letter case.</summary>
        public EntityQuery Search(string part) => With("search", part);

        /// <summary>Entities without a value come last. A further call breaks ties.</summary>
        public EntityQuery SortAscending(string field) => Adding("sort", field);

        /// <inheritdoc cref="SortAscending"/>
        public EntityQuery SortDescending(string field) => Adding("sort", "-" + field);

        /// <summary>The fields that the rows are to have, in place of all.</summary>
        public EntityQuery Select(params string[] fields) => With("select", fields.ToList());

        /// <summary>The most rows in a page, up to 10,000.</summary>
        public EntityQuery Limit(int most) => With("limit", most);

        /// <summary>Goes on from a <see cref="QueryPage.After"/>.</summary>
        public EntityQuery After(string cursor) => With("after", cursor);

        /// <summary>The query as JSON.</summary>
        public override string ToString() => Json.Write(json);

        private static string TextOf(object value) => value switch
        {
            null => throw new ArgumentException("one of the values is null"),
            Enum constant when constant.GetType().GetField(constant.ToString()) is { } field => StoredNames.OfConstant(field),
            bool flag => Json.Write(flag),
            float or double => ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };

        private EntityQuery With(string name, object value) => new(new Dictionary<string, object?>(json) { [name] = value });

        private EntityQuery Adding(string name, object value) => With(name, ((object[])json[name]!).Append(value).ToArray());
    }
}
