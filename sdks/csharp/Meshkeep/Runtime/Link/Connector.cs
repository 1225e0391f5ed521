using System;
using System.Collections.Generic;
using System.IO;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Link
{
    /// <summary>The end of a connection that had joined, or a refusal that no further attempt would change.</summary>
    internal sealed record Disconnected(string Why, MeshException? Refusal, Closing? Closing);

    /// <summary>
    /// The thread that connects to the sidecar, and again whenever it is lost. It puts into the inbox each <see cref="Connection"/>
    /// that has joined, its events, and then a <see cref="Disconnected"/>.
    /// </summary>
    internal sealed class Connector : IDisposable
    {
        private const int RetryMillis = 100;

        private readonly SidecarAddress address;
        private readonly Hello hello;
        private readonly TypeRegistry types;
        private readonly Inbox inbox;
        private readonly Action<string> log;
        private readonly SemaphoreSlim mayRejoin = new(0);
        private readonly TaskCompletionSource<MeshException?> firstOutcome = new(TaskCreationOptions.RunContinuationsAsynchronously);
        private volatile Connection? connection;
        private volatile bool isStopped;
        private volatile string obstacle = "";

        internal Connector(SidecarAddress address, Hello hello, TypeRegistry types, Inbox inbox, Action<string> log)
        {
            (this.address, this.hello, this.types, this.inbox, this.log) = (address, hello, types, inbox, log);
            new Thread(Run) { Name = "meshkeep-reader", IsBackground = true }.Start();
        }

        /// <summary>Null once the worker has joined, or else its refusal.</summary>
        internal Task<MeshException?> FirstOutcome => firstOutcome.Task;

        /// <summary>Why it has not joined so far.</summary>
        internal string Obstacle => obstacle.Length > 0 ? obstacle : $"the mesh has not admitted it through the sidecar at {address}; is the service running?";

        /// <summary>The game has dropped what it held. Until then it may be stuck, and must not be given containers again.</summary>
        internal void Rejoin() => mayRejoin.Release();

        public void Dispose()
        {
            isStopped = true;
            inbox.Close();
            mayRejoin.Release();
            connection?.Dispose();
        }

        private void Run()
        {
            string logged = "";
            while (!isStopped)
            {
                bool hasJoined = false;
                Disconnected end = Converse(ref hasJoined);
                connection?.Dispose();
                obstacle = end.Why;
                if (hasJoined || end.Refusal != null) inbox.Add(end);
                if (end.Refusal != null) firstOutcome.TrySetResult(end.Refusal);
                if (isStopped || end.Refusal != null || end.Closing?.Cause == ClosingCause.Left) return;
                if (hasJoined || end.Why != logged) log($"{hello.Worker}: {logged = end.Why}");
                if (hasJoined) mayRejoin.Wait();
                Thread.Sleep(RetryMillis);
            }
        }

        private Disconnected Converse(ref bool hasJoined)
        {
            Connection? open = null;
            var batch = new List<(object, int)>();
            try
            {
                connection = open = new Connection(address.Connect());
                obstacle = "";
                hello.Token = address.Token;
                open.Send(0, hello);
                open.Flush();
                if (!isStopped) open.ReceivePreamble();
                while (!isStopped)
                {
                    (object body, int bytes) = open.Receive();
                    if (body is Closing closing) return Closed(closing);
                    if (body is Joined joined)
                    {
                        hello.Predecessor = joined.Incarnation;
                        if (!hasJoined) batch.Add((open, 0));
                        hasJoined = true;
                    }

                    // The worker's core waits for a conversion, so it cannot wait for the game's next frame.
                    if (body is Protocol.Convert request) Answer(open, request);
                    else batch.Add((body, bytes));
                    if (open.HasFrame && body is not Joined) continue;
                    inbox.Add(batch);
                    batch.Clear();
                    if (hasJoined) firstOutcome.TrySetResult(null);
                }

                return new Disconnected("the worker has shut down", null, null);
            }
            catch (Exception e) when (e is SocketException or IOException or ObjectDisposedException)
            {
                string why = open == null
                    ? $"no sidecar listens at {address} ({e.Message}); start one with `meshkeep sidecar`, or set MESHKEEP_SIDECAR"
                    : $"lost the sidecar at {address}: {e.Message}";
                return new Disconnected(why, null, null);
            }
            catch (Exception e)
            {
                string why = $"cannot use the sidecar at {address}: {e.Message}";
                return new Disconnected(why, new MeshException(MeshError.NotJoined, why, e), null);
            }
            finally
            {
                inbox.Add(batch);
            }
        }

        private void Answer(Connection open, Protocol.Convert request)
        {
            open.Send(0, types.Convert(request));
            open.Flush();
        }

        private Disconnected Closed(Closing closing)
        {
            string why = $"the sidecar at {address} closed the connection: {closing.Why}" + closing.Cause switch
            {
                ClosingCause.Stalled => ". Is the game's thread waiting for a task, which only Poll can complete?",
                ClosingCause.WrongToken => ". Set MESHKEEP_SIDECAR_TOKEN or WorkerOptions.Token",
                _ => "",
            };
            MeshError? refusal = closing.Cause switch
            {
                ClosingCause.Unreadable => MeshError.Unreadable,
                ClosingCause.WrongToken or ClosingCause.Protocol or ClosingCause.Invalid => MeshError.NotJoined,
                _ => null,
            };
            return new Disconnected(why, refusal is MeshError kind ? new MeshException(kind, why) : null, closing);
        }
    }
}
