using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Protocol;

namespace Meshkeep.Types
{
    /// <summary>A worker's types and messages, each at the position by which the sidecar knows it. It never changes.</summary>
    internal sealed class TypeRegistry
    {
        private readonly Dictionary<Type, TypeDefinition?> byClass;

        internal TypeRegistry(IEnumerable<EntityType> types, IEnumerable<MessageType> messages)
        {
            Types = types.Select(type => type?.Definition ?? throw new ArgumentException("one of the types is null")).Distinct().ToList();
            Messages = Types.SelectMany(type => type.Handlers.Keys.Concat(type.ReturnHandlers.Keys)).Concat(messages).Distinct().ToList();
            byClass = Types.GroupBy(type => type.Class).ToDictionary(alike => alike.Key, alike => alike.Count() == 1 ? alike.First() : null);
        }

        internal List<TypeDefinition> Types { get; }

        internal List<MessageType> Messages { get; }

        /// <summary>The type that the game has named, or else the one of a class or of its nearest base.</summary>
        internal TypeDefinition Of(Type type, EntityType? named)
        {
            if (named != null)
                return Types.Contains(named.Definition) ? named.Definition : throw new ArgumentException($"the type {named} is not among WorkerOptions.Types");
            for (Type? level = type; level != null; level = level.BaseType)
            {
                if (byClass.TryGetValue(level, out TypeDefinition? found))
                    return found ?? throw new ArgumentException($"several types have the class {level.Name}; pass the one that you mean");
            }

            throw new ArgumentException($"none of WorkerOptions.Types has the class {type.Name}");
        }

        internal int PositionOf(TypeDefinition type) => Types.IndexOf(type);

        internal Send Compose(string to, MessageType type, object? body) => new()
        {
            To = Limits.Key(to, "recipient's key"),
            Type = Messages.IndexOf(type) is var at and >= 0 ? at : throw new ArgumentException($"no type handles {type}, so add it to WorkerOptions.Messages"),
            Body = type.Body.Encode(body),
        };

        internal Converted Convert(Protocol.Convert request) => (request.Message ? Messages[request.Type].Evolution : Types[request.Type].Evolution).Run(request);
    }
}
