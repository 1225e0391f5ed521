using System;
using System.Buffers.Binary;
using System.IO;
using System.Net.Sockets;
using System.Threading;
using Meshkeep.Protocol;

namespace Meshkeep.Link
{
    /// <summary>One socket to the sidecar. A thread of its own writes to it, so that no sender ever waits.</summary>
    internal sealed class Connection : IDisposable
    {
        internal const int MaxFrameBytes = 40 << 20;
        internal const int MaxFrameElements = 1 << 17;

        private const int Magic = 0x43534B4D;
        private const int Version = 1;
        private const int MaxEventBytes = 128 << 20;
        private const int BufferBytes = 256 << 10;

        [ThreadStatic]
        private static (StateWriter Frame, Command Command)? scratch;

        private readonly Socket socket;
        private readonly object gate = new();
        private MemoryStream waiting = new();
        private bool isDue;
        private bool isClosed;
        private long unsentBytes;
        private byte[] received = new byte[BufferBytes];
        private int start;
        private int end;

        internal Connection(Socket socket)
        {
            this.socket = socket;
            var preamble = new StateWriter();
            preamble.WriteInt32(Magic);
            preamble.WriteInt32(Version);
            Append(preamble.Written);
            new Thread(WriteAll) { Name = "meshkeep-writer", IsBackground = true }.Start();
        }

        internal long UnsentBytes => Interlocked.Read(ref unsentBytes);

        /// <summary>Whether <see cref="Receive"/> would not wait.</summary>
        internal bool HasFrame => end - start >= 4 && end - start - 4 >= BinaryPrimitives.ReadInt32LittleEndian(received.AsSpan(start));

        /// <summary>Queues a command until the next <see cref="Flush"/>. If it throws, nothing is queued. Any thread may call.</summary>
        internal void Send(long call, object body)
        {
            (StateWriter frame, Command command) = scratch ??= (new StateWriter(), new Command());
            (command.Call, command.Body, frame.Length, frame.Elements) = (call, body, 0, 0);
            frame.WriteInt32(0);
            command.Write(frame);
            command.Body = null!;
            Limits.AtMost(frame.Elements, MaxFrameElements, "values in one call");
            BinaryPrimitives.WriteInt32LittleEndian(frame.Written, Limits.AtMost(frame.Length - 4, MaxFrameBytes, "bytes in one call"));
            Append(frame.Written);
        }

        internal void Flush()
        {
            lock (gate)
            {
                if (isDue || waiting.Length == 0) return;
                isDue = true;
                Monitor.Pulse(gate);
            }
        }

        internal void ReceivePreamble()
        {
            var preamble = new StateReader(Take(8));
            if (preamble.ReadInt32() != Magic) throw new InvalidDataException("what listens there is no Meshkeep sidecar");
            if (preamble.ReadInt32() is var theirs and not Version)
                throw new InvalidDataException($"it speaks version {theirs} of the protocol, and this SDK version {Version}; use the SDK of the sidecar's release");
        }

        /// <summary>Waits for the next event. For one thread.</summary>
        internal (object Body, int Bytes) Receive()
        {
            int length = BinaryPrimitives.ReadInt32LittleEndian(Take(4).Span);
            if (length is < 0 or > MaxEventBytes) throw new InvalidDataException($"it sent a frame of {length} bytes");
            var reader = new StateReader(Take(length));
            try
            {
                object body = Event.Read(reader).Body;
                reader.ExpectEnd();
                return (body, length);
            }
            catch (Exception e) when (e is StateException or OverflowException)
            {
                throw new InvalidDataException("it sent a frame that does not decode: " + e.Message, e);
            }
        }

        public void Dispose()
        {
            lock (gate)
            {
                if (isClosed) return;
                isClosed = true;
                Monitor.Pulse(gate);
            }

            try
            {
                // Closing alone does not wake a blocked reader on every runtime.
                socket.Shutdown(SocketShutdown.Both);
            }
            catch (SocketException)
            {
                // The other side has closed it already.
            }

            socket.Dispose();
        }

        private void Append(ReadOnlySpan<byte> bytes)
        {
            lock (gate)
            {
                if (isClosed) return;
                waiting.Write(bytes);
                Interlocked.Add(ref unsentBytes, bytes.Length);
            }
        }

        private ReadOnlyMemory<byte> Take(int bytes)
        {
            if (end - start < bytes)
            {
                int size = Math.Max(bytes, BufferBytes);
                byte[] next = size == received.Length ? received : new byte[size];
                Array.Copy(received, start, next, 0, end - start);
                (received, start, end) = (next, 0, end - start);
            }

            while (end - start < bytes)
            {
                int count = socket.Receive(received, end, received.Length - end, SocketFlags.None);
                end += count > 0 ? count : throw new EndOfStreamException("it closed the connection");
            }

            start += bytes;
            return received.AsMemory(start - bytes, bytes);
        }

        private void WriteAll()
        {
            var sending = new MemoryStream();
            try
            {
                while (true)
                {
                    lock (gate)
                    {
                        while (!isDue && !isClosed) Monitor.Wait(gate);
                        if (isClosed) return;
                        (sending, waiting, isDue) = (waiting, sending, false);
                    }

                    for (int sent = 0; sent < sending.Length;) sent += socket.Send(sending.GetBuffer(), sent, (int)sending.Length - sent, SocketFlags.None);
                    Interlocked.Add(ref unsentBytes, -sending.Length);
                    sending.SetLength(0);
                    if (sending.Capacity > 16 * BufferBytes) sending.Capacity = BufferBytes;
                }
            }
            catch (Exception e) when (e is SocketException or ObjectDisposedException)
            {
                // The reader meets the same end, after whatever the sidecar said last.
            }
        }
    }
}
