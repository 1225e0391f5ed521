using System;
using System.Collections.Generic;
using System.Threading;

namespace Meshkeep.Link
{
    /// <summary>The events that wait for the game's thread. When it is full the reader waits, and so in turn does the sidecar.</summary>
    internal sealed class Inbox
    {
        private const int MaxBytes = 16 << 20;

        // About what a decoded event takes beside its bytes.
        private const int EventOverhead = 200;

        private readonly Queue<(object Body, int Bytes)> events = new();
        private long bytes;
        private bool isClosed;

        /// <summary>Adds events at once, so that a frame of the game sees all or none of what came together.</summary>
        internal void Add(IEnumerable<(object Body, int Bytes)> batch)
        {
            lock (events)
            {
                while (bytes > MaxBytes && !isClosed) Monitor.Wait(events);
                foreach ((object body, int size) in batch)
                {
                    events.Enqueue((body, size + EventOverhead));
                    bytes += size + EventOverhead;
                }

                Monitor.PulseAll(events);
            }
        }

        internal void Add(object body) => Add(new[] { (body, 0) });

        internal object? Peek()
        {
            lock (events) return events.Count == 0 ? null : events.Peek().Body;
        }

        /// <summary>The next event, or null if none comes in time.</summary>
        internal object? Take(TimeSpan patience = default)
        {
            lock (events)
            {
                if (events.Count == 0 && patience > TimeSpan.Zero) Monitor.Wait(events, patience);
                if (!events.TryDequeue(out (object Body, int Bytes) next)) return null;
                bytes -= next.Bytes;
                if (bytes <= MaxBytes && bytes + next.Bytes > MaxBytes) Monitor.PulseAll(events);
                return next.Body;
            }
        }

        internal void Close()
        {
            lock (events)
            {
                isClosed = true;
                Monitor.PulseAll(events);
            }
        }
    }
}
