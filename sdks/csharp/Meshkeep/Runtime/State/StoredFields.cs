using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using Meshkeep.Protocol;
using Meshkeep.State;

namespace Meshkeep
{
    /// <summary>
    /// The entries of a stored state, to read without the class that saved them. An entry is found by its stored name, such as
    /// <c>Player.gold</c>, or by that of its member alone, such as <c>Gold</c>.
    /// </summary>
    public class StoredFields
    {
        internal StoredFields(List<Entry> entries) => Entries = entries;

        /// <summary>The stored names.</summary>
        public IEnumerable<string> Names => Entries.Select(entry => entry.Name);

        internal List<Entry> Entries { get; }

        /// <summary>Reads an entry, converted from the shape in which it was saved. False if there is none.</summary>
        /// <exception cref="StateException">The conversion would not be exact.</exception>
        public bool TryGet<T>(string name, [MaybeNullWhen(false)] out T value, Codec<T>? codec = null)
        {
            Entry? entry = Find(name);
            try
            {
                value = entry == null ? default : Conversions.Read(entry.Shape, entry.Value, codec ?? Codecs.For<T>());
                return entry != null;
            }
            catch (StateException e)
            {
                throw StateException.At("field " + entry!.Name, e);
            }
        }

        /// <summary>The same for an entry that must be there.</summary>
        public T Get<T>(string name, Codec<T>? codec = null) =>
            TryGet(name, out T? value, codec) ? value : throw new KeyNotFoundException($"there is no field {name} among [{string.Join(", ", Names)}]");

        private protected Entry? Find(string name)
        {
            string spelt = StoredNames.OfEntry(name);
            Entry? exact = Entries.Find(entry => entry.Name == name) ?? Entries.Find(entry => entry.Name == spelt);
            if (exact != null) return exact;
            List<Entry> found = Entries.FindAll(entry => StoredNames.FieldOf(entry.Name) == spelt);
            return found.Count <= 1 ? found.FirstOrDefault() : throw new StateException($"{name} may be {found[0].Name} or {found[1].Name}; name one in full");
        }
    }

    /// <summary>A stored state on its way to another version of its type. Entries that are absent are passed over.</summary>
    public sealed class OldState : StoredFields
    {
        internal OldState(List<Entry> entries)
            : base(entries)
        {
        }

        /// <summary>Sets an entry, or adds it.</summary>
        public OldState Put<T>(string name, T value, Codec<T>? codec = null)
        {
            codec ??= Codecs.For<T>();
            var entry = new Entry { Name = Find(name)?.Name ?? StoredNames.OfEntry(name), Shape = codec.Shape, Value = codec.Encode(value) };
            Remove(entry.Name).Entries.Add(entry);
            return this;
        }

        /// <summary>Gives an entry another name, in place of any that has it.</summary>
        public OldState Rename(string from, string to)
        {
            if (Find(from) is not { } entry) return this;
            Entries.Remove(entry);
            entry.Name = StoredNames.OfEntry(to);
            Remove(to).Entries.Add(entry);
            return this;
        }

        /// <summary>Replaces an entry's value with one of another type or meaning.</summary>
        public OldState Convert<TFrom, TTo>(string name, Func<TFrom, TTo> conversion) =>
            TryGet(name, out TFrom? value) ? Put(name, conversion(value!)) : this;

        /// <summary>Drops an entry for good. One that is merely no longer declared is kept.</summary>
        public OldState Remove(string name)
        {
            if (Find(name) is { } entry) Entries.Remove(entry);
            return this;
        }
    }
}
