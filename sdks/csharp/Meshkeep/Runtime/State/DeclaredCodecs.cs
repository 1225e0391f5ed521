using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>Derives a codec from a declared type.</summary>
    internal sealed class DeclaredCodecs
    {
        private static readonly Type[] Lists =
        {
            typeof(List<>), typeof(IList<>), typeof(IReadOnlyList<>), typeof(ICollection<>), typeof(IReadOnlyCollection<>), typeof(Queue<>),
            typeof(HashSet<>), typeof(SortedSet<>), typeof(ISet<>),
        };

        private static readonly Type[] Maps = { typeof(Dictionary<,>), typeof(SortedDictionary<,>), typeof(IDictionary<,>), typeof(IReadOnlyDictionary<,>) };

        // The fields of the platform's own types differ between runtimes, but for these.
        private static readonly Regex Opaque = new(@"^System\.(?!ValueTuple`|Numerics\.Vector[24]$)");

        private readonly HashSet<Type> open = new();

        /// <summary>Whether a type is stored as its components.</summary>
        internal static bool IsRecord(Type type) =>
            SimpleCodecs.Find(type) == null && !type.IsEnum && !type.IsAbstract && !type.IsPointer
            && !typeof(Delegate).IsAssignableFrom(type) && !typeof(System.Collections.IEnumerable).IsAssignableFrom(type)
            && !Opaque.IsMatch(type.FullName)
            && !IsEngineObject(type);

        internal Member MemberOf(Type owner, Declaration declared, string name)
        {
            try
            {
                if (!declared.CanBeRestored) throw new NotSupportedException("it is static or lacks a getter or setter, so it cannot be restored");
                Codec codec = Of(declared.Type, Nullability.Of(declared.Source), declared.Persist?.Large ?? false);
                return (Member)Make(typeof(Member<>), new[] { declared.Type }, name, codec, owner, declared.Storage);
            }
            catch (NotSupportedException e)
            {
                throw new NotSupportedException($"{declared.Path}: {e.Message}", e);
            }
        }

        internal Member[] ComponentsOf(Type type)
        {
            if (!open.Add(type)) throw new NotSupportedException($"{type.Name} holds itself; save a key in its place, or give it a codec");
            Member[] members = Declarations.Components(type).Select(each => MemberOf(type, each, each.ComponentName)).ToArray();
            open.Remove(type);
            return members.GroupBy(member => member.Name).FirstOrDefault(named => named.Count() > 1) is { } twice
                ? throw new NotSupportedException($"two members of {type.Name} are stored as {twice.Key}; name one with [Persist(\"name\")]")
                : members;
        }

        internal Codec Of(Type type, Nullability nullability, bool large)
        {
            // A string has a null of its own.
            bool needsFlag = nullability.Take(type) && type != typeof(string);
            Codec codec = OfPresent(type, nullability, large);
            return needsFlag ? (Codec)Make(typeof(NullableReferenceCodec<>), new[] { type }, codec) : codec;
        }

        private static bool IsEngineObject(Type? type) => type != null && (type.FullName == "UnityEngine.Object" || IsEngineObject(type.BaseType));

        private static bool IsUnmanaged(Type type) =>
            type.IsPrimitive || (type.IsValueType
                && type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).All(field => IsUnmanaged(field.FieldType)));

        private static object Make(Type generic, Type[] types, params object[] arguments)
        {
            try
            {
                return Activator.CreateInstance(generic.MakeGenericType(types), arguments);
            }
            catch (TargetInvocationException e) when (e.InnerException is NotSupportedException refusal)
            {
                throw refusal;
            }
        }

        private Codec OfPresent(Type type, Nullability nullability, bool large)
        {
            if (large && type == typeof(byte[])) return SimpleCodecs.LargeBytes;
            if (SimpleCodecs.Find(type) is { } simple) return simple;
            if (type.IsEnum) return (Codec)Make(type.IsDefined(typeof(FlagsAttribute)) ? typeof(FlagsCodec<>) : typeof(EnumCodec<>), new[] { type });
            if (Nullable.GetUnderlyingType(type) is { } value)
                return (Codec)Make(typeof(NullableValueCodec<>), new[] { value }, Of(value, nullability, large));

            Type? generic = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
            Type[] parts = type.IsSZArray ? new[] { type.GetElementType() } : type.GenericTypeArguments;
            if (type.IsSZArray || Lists.Contains(generic))
                return (Codec)Make(typeof(ListCodec<,>), new[] { type, parts[0] }, Of(parts[0], nullability, large));
            if (Maps.Contains(generic))
            {
                nullability.Take(parts[0]);
                Codec keys = OfPresent(parts[0], nullability, large);
                return (Codec)Make(typeof(MapCodec<,,>), new[] { type, parts[0], parts[1] }, keys, Of(parts[1], nullability, large));
            }

            nullability.SkipArguments(type);
            return OfRecord(type);
        }

        private Codec OfRecord(Type type)
        {
            Member[] members = IsRecord(type) ? ComponentsOf(type) : Array.Empty<Member>();
            if (members.Length == 0)
            {
                throw new NotSupportedException(
                    $"{type} cannot be saved. Use a number, string, Guid, time, vector, enum, array, list, set, dictionary, or a class or"
                    + " struct of those; or declare the field with a Codec");
            }

            Shape shape = type.FullName switch
            {
                "UnityEngine.Vector3" => Shapes.Of(ShapeKind.Vec3),
                "UnityEngine.Quaternion" => Shapes.Of(ShapeKind.Quat),
                _ => Shapes.Of(ShapeKind.Record, members.Select(member => member.Name), members.Select(member => member.Shape).ToArray()),
            };
            return (Codec)Make(IsUnmanaged(type) ? typeof(UnmanagedCodec<>) : typeof(RecordCodec<>), new[] { type }, shape, members);
        }
    }
}
