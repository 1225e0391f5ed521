using System;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>A kind of message. Its body is a class, record or struct, whose members are stored by name, or a plain value.</summary>
    public abstract class MessageType
    {
        private protected MessageType(string name, Type body, Type? answer)
        {
            Name = Limits.Key(name, "message type");
            Body = new BodyCodec(name, body);
            Answer = answer == null ? null : new BodyCodec("answer to " + name, answer);
        }

        /// <summary>The name by which every build and language knows it.</summary>
        public string Name { get; }

        internal BodyCodec Body { get; }

        internal BodyCodec? Answer { get; }

        internal Evolution Evolution { get; } = new();

        /// <summary>Declares a message.</summary>
        public static MessageType<TBody> Of<TBody>(string name) => new(name, null);

        /// <summary>Declares a message with an answer, for <see cref="Worker.AskAsync"/>.</summary>
        public static Question<TBody, TAnswer> Question<TBody, TAnswer>(string name) => new(name);

        /// <inheritdoc/>
        public override string ToString() => Name;

        internal Protocol.MessageType Declare() => new() { Name = Name, Body = Evolution.LayoutOf(Name, Body.Fields), Answer = Answer?.Fields.Fields };
    }

    /// <inheritdoc cref="MessageType"/>
    public class MessageType<TBody> : MessageType
    {
        internal MessageType(string name, Type? answer)
            : base(name, typeof(TBody), answer)
        {
        }
    }

    /// <summary>A message whose handler answers.</summary>
    public sealed class Question<TBody, TAnswer> : MessageType<TBody>
    {
        internal Question(string name)
            : base(name, typeof(TAnswer))
        {
        }
    }

    /// <summary>Declares how a message's body has changed, as for an entity's state. A new member needs nothing.</summary>
    public static class MessageEvolution
    {
        /// <summary>A member has another name now.</summary>
        public static T Renamed<T>(this T type, string from, string to)
            where T : MessageType
        {
            type.Evolution.Renamed.Add((from, to));
            return type;
        }

        /// <summary>A member is gone, and what older messages have in it may be passed over.</summary>
        public static T Removed<T>(this T type, string field)
            where T : MessageType
        {
            type.Evolution.Removed.Add(field);
            return type;
        }

        /// <inheritdoc cref="EntityType{T}.Version"/>
        public static T Version<T>(this T type, int current)
            where T : MessageType
        {
            type.Evolution.Version = current;
            return type;
        }

        /// <summary>Turns a body of one version into one of the next, on a background thread. A plain value is the entry <c>value</c>.</summary>
        public static T Upgrade<T>(this T type, int fromVersion, Action<OldState> step)
            where T : MessageType
        {
            type.Evolution.AddStep(fromVersion, fromVersion + 1, step);
            return type;
        }
    }
}
