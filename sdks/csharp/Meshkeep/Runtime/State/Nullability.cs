using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Meshkeep.State
{
    /// <summary>
    /// Which references in a member's type may be null, as the compiler has recorded it: one flag for each, in the order in which
    /// the type is spelt. In code without nullable annotations, any may.
    /// </summary>
    internal sealed class Nullability
    {
        private const byte NotNull = 1;

        private readonly byte[] flags;
        private int next;

        private Nullability(params byte[] flags) => this.flags = flags;

        internal static Nullability None => new(NotNull);

        internal static Nullability Of(MemberInfo member)
        {
            byte[]? flags = FlagsOf(member, "NullableAttribute");
            for (Type? outer = member.DeclaringType; flags == null && outer != null; outer = outer.DeclaringType)
                flags = FlagsOf(outer, "NullableContextAttribute");
            return new Nullability(flags ?? new byte[1]);
        }

        /// <summary>Passes the next type in that order, and says whether it is a reference that may be null.</summary>
        internal bool Take(Type type)
        {
            if (type.IsValueType && (!type.IsGenericType || Nullable.GetUnderlyingType(type) != null)) return false;
            return flags[Math.Min(next++, flags.Length - 1)] != NotNull && !type.IsValueType;
        }

        /// <summary>Passes the arguments of a generic type that is no collection.</summary>
        internal void SkipArguments(Type type)
        {
            foreach (Type argument in type.IsArray ? new[] { type.GetElementType() } : type.GenericTypeArguments)
            {
                Take(argument);
                SkipArguments(argument);
            }
        }

        // Each assembly has its own copy of these attributes, so they are found by name.
        private static byte[]? FlagsOf(MemberInfo member, string attribute) =>
            member.CustomAttributes
                .FirstOrDefault(data => data.AttributeType.FullName == "System.Runtime.CompilerServices." + attribute)
                ?.ConstructorArguments[0].Value switch
            {
                byte all => new[] { all },
                IEnumerable<CustomAttributeTypedArgument> each => each.Select(flag => (byte)flag.Value).ToArray(),
                _ => null,
            };
    }
}
