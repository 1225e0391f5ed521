using System;

namespace Meshkeep
{
    /// <summary>Keeps a member through Unity's code stripping, whose linker honours any attribute of this name, and those derived from it.</summary>
    [AttributeUsage(AttributeTargets.All, Inherited = false)]
    public class PreserveAttribute : Attribute
    {
    }

    /// <summary>
    /// Marks a field or property to be saved. It is stored under its name in Java's spelling, so <c>Crate.MaxGold</c> is the entry
    /// <c>Crate.maxGold</c>. On a constant of an enum it gives the stored name, which is otherwise <c>DARK_ELF</c> for <c>DarkElf</c>.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property, Inherited = false)]
    public sealed class PersistAttribute : PreserveAttribute
    {
        /// <summary>Saves the member under its own name.</summary>
        public PersistAttribute()
        {
        }

        /// <summary>Saves the member under exactly this name.</summary>
        public PersistAttribute(string name) => Name = name;

        /// <summary>The stored name, if it is not derived.</summary>
        public string? Name { get; }

        /// <summary>Whether the store keeps an index of it, for queries.</summary>
        public bool Indexed { get; set; }

        /// <summary>Whether it only travels through handovers and is never stored, as a spell being cast.</summary>
        public bool HandoverOnly { get; set; }

        /// <summary>Whether a <c>byte[]</c> in it may be over 65,535 bytes.</summary>
        public bool Large { get; set; }
    }
}
