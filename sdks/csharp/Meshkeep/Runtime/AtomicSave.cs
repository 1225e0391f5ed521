using System;
using System.Collections.Generic;
using Meshkeep.Entities;
using Meshkeep.Protocol;

namespace Meshkeep
{
    /// <summary>The creates, deletes and messages of one atomic save. Valid only while its mutation or handler runs.</summary>
    public class AtomicSave
    {
        private const int LongestDelayDays = 36_500;

        internal AtomicSave(Mutation mutation) => Mutation = mutation;

        private protected Mutation Mutation { get; }

        /// <inheritdoc cref="Worker.Spawn"/>
        public T Spawn<T>(T entity, Place place, EntityType<T>? type = null)
            where T : class
        {
            Mutation.Spawn(entity, place, type, null);
            return entity;
        }

        /// <summary>Adds an entity under a key of your choice.</summary>
        public T Spawn<T>(ReservedKey key, T entity, Place place, EntityType<T>? type = null)
            where T : class
        {
            Mutation.Spawn(entity, place, type, key);
            return entity;
        }

        /// <summary>Removes an entity, and deletes its record.</summary>
        public void Destroy(object entity) => Mutation.Destroy(entity);

        /// <summary>The key of a member, or of what was just spawned.</summary>
        public string KeyOf(object entity) => Mutation.KeyOf(entity);

        /// <summary>
        /// Sends a message to an entity, wherever it is. Its sender is the save's first member, to which it goes back if it takes no
        /// effect and that one's type has <see cref="EntityType{T}.OnReturned"/> for it. Otherwise it becomes a dead letter.
        /// </summary>
        public void Send<TBody>(string to, MessageType<TBody> type, TBody body) => Mutation.Send(to, type, body);

        /// <summary>The same, but never before a time by the broker's clock. Returns the timer's id, which an entity may save.</summary>
        public string SendAt<TBody>(DateTimeOffset due, string to, MessageType<TBody> type, TBody body) =>
            due >= DateTimeOffset.UnixEpoch && due.Year < 9999
                ? Mutation.SendLater(to, type, body, due - DateTimeOffset.UnixEpoch, true)
                : throw new ArgumentException($"the due time {due:O} is not from 1970 to 9999");

        /// <summary>The same, counted from when the save reaches the log.</summary>
        public string SendAfter<TBody>(TimeSpan delay, string to, MessageType<TBody> type, TBody body) =>
            delay.TotalDays is >= 0 and <= LongestDelayDays
                ? Mutation.SendLater(to, type, body, delay, false)
                : throw new ArgumentException($"the delay {delay} is not from 0 to 100 years");

        /// <summary>Cancels a timer, unless it is due already. It comes back if its sender takes such messages back.</summary>
        public void Cancel(string timerId) => Mutation.Cancel(timerId);
    }

    /// <summary>
    /// The atomic save in which an entity handles one message. A handler may run again after a crash, and only one run counts, so it
    /// should change nothing but its entity's saved fields. If it throws, they are put back, and it has three attempts in all.
    /// </summary>
    public class Handling : AtomicSave
    {
        internal Handling(Mutation mutation, string key, Mail mail)
            : base(mutation) => (Key, Sender, SentAt) = (key, mail.Sender.Length == 0 ? null : mail.Sender, DateTimeOffset.FromUnixTimeMilliseconds(mail.SentAt));

        /// <summary>The recipient's key.</summary>
        public string Key { get; }

        /// <summary>The key of the entity that sent it. Null if a backend or a worker did.</summary>
        public string? Sender { get; }

        /// <summary>When it reached the log, by the broker's clock.</summary>
        public DateTimeOffset SentAt { get; }

        internal string? Refusal { get; private set; }

        internal List<Action> AfterSaveActions { get; } = new();

        /// <summary>Once the handler has returned, undoes all that it did and has the message go back.</summary>
        public void Refuse(string why)
        {
            Mutation.RequireOpen();
            Refusal = why ?? "";
        }

        /// <summary>Runs once the outcome is stored, unless the worker dies first: the place to tell a client. It may call the worker.</summary>
        public void AfterSave(Action action)
        {
            Mutation.RequireOpen();
            AfterSaveActions.Add(action);
        }
    }

    /// <summary>The handling of a message that took no effect, and has come back. Its sender is the recipient that it had.</summary>
    public sealed class ReturnedMessage : Handling
    {
        internal ReturnedMessage(Mutation mutation, string key, Mail mail)
            : base(mutation, key, mail) => (Cause, Detail) = ((ReturnCause)mail.Returned!.Cause, mail.Returned.Detail);

        /// <summary>Why it came back.</summary>
        public ReturnCause Cause { get; }

        /// <summary>The cause in words.</summary>
        public string Detail { get; }
    }

    /// <summary>Why a message comes back.</summary>
    public enum ReturnCause
    {
        /// <summary>Its handler threw three times.</summary>
        Failed = Protocol.ReturnCause.Failed,

        /// <summary>Its handler refused it.</summary>
        Refused = Protocol.ReturnCause.Refused,

        /// <summary>The key has no record, or was deleted before the message was handled.</summary>
        NoRecipient = Protocol.ReturnCause.NoRecipient,

        /// <summary>No build gives the recipient's type a handler for it.</summary>
        NoHandler = Protocol.ReturnCause.NoHandler,

        /// <summary>The recipient has too many messages waiting.</summary>
        MailboxFull = Protocol.ReturnCause.MailboxFull,

        /// <summary>Three workers in a row died while it was next.</summary>
        Crashed = Protocol.ReturnCause.Crashed,

        /// <summary>It was a timer, and was cancelled in time.</summary>
        Cancelled = Protocol.ReturnCause.Cancelled,
    }

    /// <summary>A key that is kept for a spawn in an atomic save, until the next poll.</summary>
    public sealed class ReservedKey
    {
        internal ReservedKey(string key) => Key = key;

        /// <summary>The key.</summary>
        public string Key { get; }

        internal long Call { get; set; }

        internal bool IsOpen { get; set; }
    }
}
