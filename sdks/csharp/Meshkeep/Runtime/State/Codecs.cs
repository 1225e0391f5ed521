using System;
using System.Collections.Generic;
using Meshkeep.Protocol;
using Meshkeep.State;

namespace Meshkeep
{
    /// <summary>Codecs for fields that are declared by hand, and for upgrades.</summary>
    public static class Codecs
    {
        /// <summary>As many bytes as the mesh's state limit allows.</summary>
        public static Codec<byte[]> LargeBytes => SimpleCodecs.LargeBytes;

        /// <summary>The codec that <see cref="PersistAttribute"/> gives this type, where no reference in its name may be null.</summary>
        /// <exception cref="NotSupportedException">It has none.</exception>
        public static Codec<T> For<T>() => Known<T>.Codec ??= (Codec<T>)new DeclaredCodecs().Of(typeof(T), Nullability.None, false);

        /// <summary>A layout of your own, which tools cannot show. Raise the type's version when it changes.</summary>
        public static Codec<T> Of<T>(Action<StateWriter, T> write, Func<StateReader, T> read) =>
            new PlainCodec<T>(Shapes.Of(ShapeKind.Opaque), write, read);

        /// <summary>The same values, or null.</summary>
        public static Codec<T?> OrNull<T>(Codec<T> present)
            where T : class => new NullableReferenceCodec<T>(present);

        /// <summary>A list of what a codec writes.</summary>
        public static Codec<List<T>> ListOf<T>(Codec<T> element) => new ListCodec<List<T>, T>(element);

        /// <summary>A dictionary of what two codecs write.</summary>
        public static Codec<Dictionary<TKey, TValue>> MapOf<TKey, TValue>(Codec<TKey> key, Codec<TValue> value)
            where TKey : notnull => new MapCodec<Dictionary<TKey, TValue>, TKey, TValue>(key, value);

        private static class Known<T>
        {
            internal static Codec<T>? Codec;
        }
    }
}
