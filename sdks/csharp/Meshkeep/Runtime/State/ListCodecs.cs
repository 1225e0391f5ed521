using System.Collections.Generic;
using System.Linq;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>What arrays, lists, sets and dictionaries share: a count, and then the elements.</summary>
    internal abstract class CollectionCodec<TCollection, T> : Codec<TCollection>
        where TCollection : class, IEnumerable<T>
    {
        private protected CollectionCodec(Shape shape)
            : base(shape)
        {
        }

        public override void Write(StateWriter writer, TCollection value)
        {
            if (value != null && HasComparer(value))
                throw new StateException("a set or dictionary in it would come back without its comparer; make it a member of a class, which starts it with that");
            WriteMember(writer, value!);
        }

        public override TCollection Read(StateReader reader)
        {
            var elements = new T[reader.ReadCount()];
            for (int i = 0; i < elements.Length; i++) elements[i] = ReadElement(reader);
            return Fill(Create(null), elements);
        }

        internal override TCollection Merge(TCollection present, TCollection loaded, bool inPlace) =>
            present is null ? loaded
            : inPlace && present is ICollection<T> { IsReadOnly: false } and not T[]? Fill((ICollection<T>)present, loaded.ToArray())
            : HasComparer(present) ? Fill(Create(present), loaded.ToArray())
            : loaded;

        /// <summary>For a collection of a kind that has no enumerator without garbage.</summary>
        internal override void WriteMember(StateWriter writer, TCollection value)
        {
            T[] elements = (value ?? throw StateException.Null()).ToArray();
            writer.WriteInt32(elements.Length);
            foreach (T each in elements) WriteElement(writer, each);
        }

        private protected abstract void WriteElement(StateWriter writer, T value);

        private protected abstract T ReadElement(StateReader reader);

        /// <summary>An empty one, with the comparer of another if one is given.</summary>
        private protected abstract ICollection<T> Create(TCollection? like);

        private protected virtual bool HasComparer(TCollection value) => false;

        private protected virtual void Add(ICollection<T> collection, T value) => collection.Add(value);

        private protected virtual TCollection Finish(ICollection<T> collection) => (TCollection)collection;

        private TCollection Fill(ICollection<T> collection, T[] elements)
        {
            collection.Clear();
            foreach (T each in elements) Add(collection, each);
            return collection.Count == elements.Length
                ? Finish(collection)
                : throw new StateException($"{elements.Length - collection.Count} of its {elements.Length} elements count as repeats, and would be lost");
        }
    }

    /// <summary>An array, list, queue or set, or an interface of one.</summary>
    internal sealed class ListCodec<TCollection, T> : CollectionCodec<TCollection, T>
        where TCollection : class, IEnumerable<T>
    {
        private readonly Codec<T> element;

        [Preserve]
        public ListCodec(Codec<T> element)
            : base(Shapes.Of(ShapeKind.List, element.Shape)) => this.element = element;

        internal override void WriteMember(StateWriter writer, TCollection value)
        {
            switch (value)
            {
                case IReadOnlyList<T> list:
                    writer.WriteInt32(list.Count);
                    for (int i = 0; i < list.Count; i++) element.Write(writer, list[i]);
                    break;
                case HashSet<T> set:
                    writer.WriteInt32(set.Count);
                    foreach (T each in set) element.Write(writer, each);
                    break;
                case Queue<T> queue:
                    writer.WriteInt32(queue.Count);
                    foreach (T each in queue) element.Write(writer, each);
                    break;
                default:
                    base.WriteMember(writer, value);
                    break;
            }
        }

        private protected override void WriteElement(StateWriter writer, T value) => element.Write(writer, value);

        private protected override T ReadElement(StateReader reader) => element.Read(reader);

        private protected override bool HasComparer(TCollection value) => value switch
        {
            HashSet<T> set => !set.Comparer.Equals(EqualityComparer<T>.Default),
            SortedSet<T> sorted => typeof(TCollection).IsInterface || !sorted.Comparer.Equals(Comparer<T>.Default),
            _ => false,
        };

        private protected override ICollection<T> Create(TCollection? like) =>
            like is SortedSet<T> || typeof(TCollection) == typeof(SortedSet<T>) ? new SortedSet<T>((like as SortedSet<T>)?.Comparer)
            : like is HashSet<T> || typeof(ISet<T>).IsAssignableFrom(typeof(TCollection)) ? new HashSet<T>((like as HashSet<T>)?.Comparer)
            : new List<T>();

        private protected override TCollection Finish(ICollection<T> collection) =>
            collection as TCollection ?? (TCollection)(typeof(TCollection).IsArray ? collection.ToArray() : (object)new Queue<T>(collection));
    }

    /// <summary>A dictionary, sorted or not, or an interface of one.</summary>
    internal sealed class MapCodec<TMap, TKey, TValue> : CollectionCodec<TMap, KeyValuePair<TKey, TValue>>
        where TMap : class, IEnumerable<KeyValuePair<TKey, TValue>>
        where TKey : notnull
    {
        private readonly Codec<TKey> keys;
        private readonly Codec<TValue> values;

        [Preserve]
        public MapCodec(Codec<TKey> keys, Codec<TValue> values)
            : base(Shapes.Of(ShapeKind.Map, keys.Shape, values.Shape)) => (this.keys, this.values) = (keys, values);

        internal override void WriteMember(StateWriter writer, TMap value)
        {
            if (value is not Dictionary<TKey, TValue> map)
            {
                base.WriteMember(writer, value);
                return;
            }

            writer.WriteInt32(map.Count);
            foreach (KeyValuePair<TKey, TValue> pair in map) WriteElement(writer, pair);
        }

        private protected override void WriteElement(StateWriter writer, KeyValuePair<TKey, TValue> value)
        {
            keys.Write(writer, value.Key);
            values.Write(writer, value.Value);
        }

        private protected override KeyValuePair<TKey, TValue> ReadElement(StateReader reader) => new(keys.Read(reader), values.Read(reader));

        private protected override bool HasComparer(TMap value) => value switch
        {
            Dictionary<TKey, TValue> map => !map.Comparer.Equals(EqualityComparer<TKey>.Default),
            SortedDictionary<TKey, TValue> sorted => typeof(TMap).IsInterface || !sorted.Comparer.Equals(Comparer<TKey>.Default),
            _ => false,
        };

        private protected override ICollection<KeyValuePair<TKey, TValue>> Create(TMap? like) =>
            like is SortedDictionary<TKey, TValue> || typeof(TMap) == typeof(SortedDictionary<TKey, TValue>)
                ? new SortedDictionary<TKey, TValue>((like as SortedDictionary<TKey, TValue>)?.Comparer)
                : new Dictionary<TKey, TValue>((like as Dictionary<TKey, TValue>)?.Comparer);

        private protected override void Add(ICollection<KeyValuePair<TKey, TValue>> collection, KeyValuePair<TKey, TValue> value) =>
            ((IDictionary<TKey, TValue>)collection)[value.Key] = value.Value;
    }
}
