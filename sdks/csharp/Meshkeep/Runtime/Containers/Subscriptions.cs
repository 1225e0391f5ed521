using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep.Containers
{
    /// <summary>The watches, interests and portals that are open. They outlive a sidecar, so the next one is told of them again.</summary>
    internal sealed class Subscriptions
    {
        private readonly SortedDictionary<long, Subscription> open = new();
        private readonly Dictionary<Type, int> sizes = new();
        private readonly Queue<Subscription> changed = new();
        private readonly Session session;
        private readonly Calls calls;
        private readonly ThreadGuard guard;

        internal Subscriptions(Session session, Calls calls, ThreadGuard guard) => (this.session, this.calls, this.guard) = (session, calls, guard);

        internal IEnumerable<Subscription> All => open.Values;

        internal Subscription? Find(long id) => open.GetValueOrDefault(id);

        internal T Open<T>(T subscription, Action<T> fill)
            where T : Subscription
        {
            guard.Check();
            (subscription.Owner, subscription.Id) = (this, session.NextId());
            Set(subscription, 0);
            try
            {
                fill(subscription);
                return subscription;
            }
            catch
            {
                Close(subscription);
                throw;
            }
        }

        /// <summary>Checks a change against the limit of its kind, before the subscription makes it.</summary>
        internal void Admit(Subscription subscription, int size = 0, int limit = 0, string what = "")
        {
            guard.Check();
            if (Find(subscription.Id) == null) throw new ObjectDisposedException(subscription.GetType().Name);
            Limits.AtMost(sizes[subscription.GetType()] - subscription.Size + size, limit, what);
            Set(subscription, size);
        }

        internal void Close(Subscription subscription)
        {
            guard.CheckThread();
            if (Find(subscription.Id) == null) return;
            Set(subscription, 0);
            open.Remove(subscription.Id);
            if (subscription.IsKnown) session.Send(new Close { Id = subscription.Id });
        }

        /// <summary>Only the latest state of each is sent, so that changes do not pile up for a sidecar that is behind.</summary>
        internal void SendChanges()
        {
            while (session.IsMember && session.HasRoomForCheckpoints && changed.TryDequeue(out Subscription next))
            {
                next.IsQueued = false;
                if (Find(next.Id) != null) Send(next);
            }
        }

        internal void Disconnected()
        {
            foreach (Subscription subscription in open.Values.ToList())
            {
                subscription.IsKnown = false;
                Set(subscription, subscription.Size);
                subscription.Interrupt();
            }
        }

        private void Send(Subscription subscription)
        {
            subscription.IsKnown = true;
            subscription.Unconfirmed++;
            calls.Tell("a " + subscription.GetType().Name, subscription.Command(), () => subscription.Unconfirmed--, () => subscription.Unconfirmed--);
        }

        private void Set(Subscription subscription, int size)
        {
            sizes[subscription.GetType()] = sizes.GetValueOrDefault(subscription.GetType()) - subscription.Size + size;
            subscription.Size = size;
            open[subscription.Id] = subscription;
            if (!subscription.IsQueued) changed.Enqueue(subscription);
            subscription.IsQueued = true;
        }
    }
}
