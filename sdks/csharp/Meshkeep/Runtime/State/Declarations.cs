using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace Meshkeep.State
{
    /// <summary>Finds what a class saves.</summary>
    internal static class Declarations
    {
        private const BindingFlags Declared =
            BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Regex BackingField = new("^<(.+)>k__BackingField$");

        /// <summary>The members with <see cref="PersistAttribute"/>, inherited ones first.</summary>
        internal static List<Declaration> Marked(Type type) => All(type).Where(member => member.Persist != null).ToList();

        /// <summary>The marked members of a value or a message's body, or all its fields and auto-properties if none is marked.</summary>
        internal static List<Declaration> Components(Type type)
        {
            List<Declaration> marked = Marked(type);
            return marked.Count > 0 ? marked : All(type).Where(member => member.Storage is FieldInfo { IsStatic: false, IsNotSerialized: false }).ToList();
        }

        /// <summary>A type without a parameterless constructor, such as a record, starts as zeros.</summary>
        internal static Func<object> FactoryOf(Type type) =>
            type.GetConstructor(Declared & ~BindingFlags.Static, null, Type.EmptyTypes, null) is { } constructor
                ? () => constructor.Invoke(null)
                : () => RuntimeHelpers.GetUninitializedObject(type);

        private static IEnumerable<Declaration> All(Type? type)
        {
            if (type == null) yield break;
            foreach (Declaration inherited in All(type.BaseType)) yield return inherited;
            // Reflection promises no order, and tokens follow the source.
            var properties = type.GetProperties(Declared).OrderBy(property => property.MetadataToken).ToList();
            foreach (FieldInfo field in type.GetFields(Declared).OrderBy(field => field.MetadataToken))
            {
                string backed = BackingField.Match(field.Name).Groups[1].Value;
                PropertyInfo? property = properties.Find(each => each.Name == backed);
                if (property != null) properties.Remove(property);
                yield return new Declaration(property ?? (MemberInfo)field, field);
            }

            foreach (PropertyInfo property in properties) yield return new Declaration(property, property);
        }
    }

    /// <summary>A member as the game wrote it, and where its value is: an auto-property's is in a field.</summary>
    internal sealed class Declaration
    {
        internal Declaration(MemberInfo source, MemberInfo storage)
        {
            (Source, Storage) = (source, storage);
            Persist = source.GetCustomAttribute<PersistAttribute>(false) ?? storage.GetCustomAttribute<PersistAttribute>(false);
        }

        internal MemberInfo Source { get; }

        internal MemberInfo Storage { get; }

        internal PersistAttribute? Persist { get; }

        internal string Path => StoredNames.OfClass(Source.DeclaringType) + "." + Source.Name;

        internal Type Type => Storage is FieldInfo field ? field.FieldType : ((PropertyInfo)Storage).PropertyType;

        internal string ComponentName => Persist?.Name ?? StoredNames.OfMember(Source.Name);

        internal string EntryName => Persist?.Name ?? StoredNames.OfClass(Source.DeclaringType) + "." + ComponentName;

        internal bool CanBeRestored => Storage switch
        {
            PropertyInfo property => property is { GetMethod: { IsStatic: false }, CanWrite: true } && property.GetIndexParameters().Length == 0,
            _ => !((FieldInfo)Storage).IsStatic,
        };
    }
}
