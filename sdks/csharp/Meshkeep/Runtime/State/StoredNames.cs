using System;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Meshkeep.State
{
    /// <summary>Spells C#'s names as Java would, so that a class in each language makes the same entries.</summary>
    internal static class StoredNames
    {
        private static readonly Regex Prefix = new("^(m_|_+)(?=.)");
        private static readonly Regex LeadingCapitals = new(@"^\p{Lu}+?(?=\p{Lu}\p{Ll})|^\p{Lu}+");
        private static readonly Regex WordStart = new(@"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})");

        /// <summary><c>MaxGold</c>, <c>_maxGold</c> and <c>m_MaxGold</c> are <c>maxGold</c>, and <c>HPLeft</c> is <c>hpLeft</c>.</summary>
        internal static string OfMember(string name) =>
            LeadingCapitals.Replace(Prefix.Replace(name, ""), capitals => capitals.Value.ToLowerInvariant());

        /// <summary><c>DarkElf</c> is <c>DARK_ELF</c>.</summary>
        internal static string OfConstant(string name) => WordStart.Replace(name, "_").ToUpperInvariant();

        internal static string OfConstant(FieldInfo constant) => constant.GetCustomAttribute<PersistAttribute>()?.Name ?? OfConstant(constant.Name);

        /// <summary>Spells the member in <c>Gold</c> or <c>Player.Gold</c>.</summary>
        internal static string OfEntry(string name) => name.Substring(0, name.Length - FieldOf(name).Length) + OfMember(FieldOf(name));

        internal static string FieldOf(string entry) => entry.Substring(entry.LastIndexOf('.') + 1);

        internal static string OfClass(Type type) => type.Name.Split('`')[0];
    }
}
