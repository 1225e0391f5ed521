using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Meshkeep.State
{
    /// <summary>
    /// Reads members without garbage, and without emitting code, which IL2CPP cannot. Every entity is read every few seconds, and
    /// reflection would box each number.
    /// </summary>
    internal static class Getters
    {
        internal static Func<object, T> Of<T>(Type owner, FieldInfo field)
        {
            if (RuntimeHelpers.IsReferenceOrContainsReferences<T>()) return target => (T)field.GetValue(target);
            Type? underlying = Nullable.GetUnderlyingType(typeof(T));
            return (Func<object, T>)Call(underlying == null ? nameof(OfValue) : nameof(OfNullable), new[] { underlying ?? typeof(T) }, owner, field);
        }

        internal static Func<object, T> Of<T>(PropertyInfo property) =>
            property.DeclaringType.IsValueType
                ? target => (T)property.GetValue(target)
                : (Func<object, T>)Call(nameof(OfProperty), new[] { property.DeclaringType, typeof(T) }, property);

        /// <summary>Overwrites the struct in a box, so that one box serves for any number of values.</summary>
        internal static unsafe void Refill<T>(object box, T value)
            where T : unmanaged
        {
            fixed (byte* start = &View.Of(box).First) *(T*)start = value;
        }

        private static object Call(string method, Type[] types, params object[] arguments) =>
            typeof(Getters).GetMethod(method, BindingFlags.NonPublic | BindingFlags.Static).MakeGenericMethod(types).Invoke(null, arguments);

        [Preserve]
        private static Func<object, T> OfProperty<TOwner, T>(PropertyInfo property)
        {
            var get = (Func<TOwner, T>)property.GetMethod.CreateDelegate(typeof(Func<TOwner, T>));
            return target => get((TOwner)target);
        }

        [Preserve]
        private static unsafe Func<object, T> OfValue<T>(Type owner, FieldInfo field)
            where T : unmanaged
        {
            int offset = OffsetOf<T>(owner, field);
            return target =>
            {
                fixed (byte* start = &View.Of(target).First) return *(T*)(start + offset);
            };
        }

        [Preserve]
        private static unsafe Func<object, T?> OfNullable<T>(Type owner, FieldInfo field)
            where T : unmanaged
        {
            int offset = OffsetOf<T>(owner, field);
            return target =>
            {
                fixed (byte* start = &View.Of(target).First) return *(T?*)(start + offset);
            };
        }

        /// <summary>No API tells where a runtime has put a field. So this sets its bits in an object of zeros, and looks for them.</summary>
        private static unsafe int OffsetOf<T>(Type owner, FieldInfo field)
            where T : unmanaged
        {
            T ones = default;
            new Span<byte>(&ones, sizeof(T)).Fill(1);
            object blank = RuntimeHelpers.GetUninitializedObject(owner);
#pragma warning disable CA1816 // The game's finalizer must not meet an object that no constructor has made.
            GC.SuppressFinalize(blank);
#pragma warning restore CA1816
            field.SetValue(blank, ones);
            fixed (byte* start = &View.Of(blank).First)
            {
                int offset = 0;
                while (start[offset] == 0) offset++;
                return offset;
            }
        }

        /// <summary>Any object, seen as its bytes. Pinning the first keeps the collector from moving it.</summary>
        private sealed class View
        {
#pragma warning disable CS0649 // It stands for whatever the real object has first.
            internal byte First;
#pragma warning restore CS0649

            internal static View Of(object target) => new Overlay { Target = target }.View!;
        }

        [StructLayout(LayoutKind.Explicit)]
        private struct Overlay
        {
            [FieldOffset(0)]
            internal object Target;

            [FieldOffset(0)]
            internal View View;
        }
    }
}
