using System;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Meshkeep.Tests
{
    /// <summary>Stands between a worker and the real sidecar, to lose or pause it.</summary>
    internal sealed class Relay : IDisposable
    {
        private readonly TcpListener listener = new(IPAddress.Loopback, 0);
        private readonly ConcurrentQueue<Socket> sockets = new();
        private readonly ManualResetEventSlim flowing = new(true);

        internal Relay()
        {
            listener.Start();
            InBackground(Accept);
        }

        internal string Address => $"tcp:{listener.LocalEndpoint}";

        public void Dispose()
        {
            listener.Stop();
            Resume();
            Cut();
        }

        internal void Pause() => flowing.Reset();

        internal void Resume() => flowing.Set();

        internal void Cut()
        {
            while (sockets.TryDequeue(out Socket socket)) Quietly(() => socket.Shutdown(SocketShutdown.Both));
        }

        private static void InBackground(Action work) => new Thread(() => Quietly(work)) { IsBackground = true }.Start();

        private static void Quietly(Action work)
        {
            try
            {
                work();
            }
            catch (Exception e) when (e is SocketException or InvalidOperationException)
            {
                // It was cut or closed.
            }
        }

        private void Accept()
        {
            while (true)
            {
                Socket game = listener.AcceptSocket();
                Socket sidecar = new Link.SidecarAddress(null, null).Connect();
                game.NoDelay = true;
                sockets.Enqueue(game);
                sockets.Enqueue(sidecar);
                InBackground(() => Copy(game, sidecar));
                InBackground(() => Copy(sidecar, game));
            }
        }

        private void Copy(Socket from, Socket to)
        {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = from.Receive(buffer)) > 0; to.Send(buffer, count, SocketFlags.None)) flowing.Wait();
            to.Shutdown(SocketShutdown.Send);
        }
    }
}
