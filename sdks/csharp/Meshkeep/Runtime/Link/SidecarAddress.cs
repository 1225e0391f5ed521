using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text.RegularExpressions;

namespace Meshkeep.Link
{
    /// <summary>Where the sidecar is: the path of a Unix socket, or <c>tcp:127.0.0.1:PORT</c> with a token.</summary>
    internal sealed class SidecarAddress
    {
        private readonly string address;
        private readonly string? token;
        private readonly EndPoint endPoint;

        internal SidecarAddress(string? address, string? token)
        {
            this.address = address ?? Variable("MESHKEEP_SIDECAR") ?? InHome("sidecar.sock");
            this.token = token ?? Variable("MESHKEEP_SIDECAR_TOKEN");
            endPoint = this.address.StartsWith("tcp:", StringComparison.Ordinal) ? Loopback(this.address) : new UnixDomainSocketEndPoint(this.address);
        }

        /// <summary>Read for each connection, since a sidecar that starts later may write the file.</summary>
        internal string Token =>
            endPoint is not IPEndPoint ? "" : token ?? (File.Exists(InHome("sidecar.token")) ? File.ReadAllText(InHome("sidecar.token")).Trim() : "");

        public override string ToString() => address;

        internal Socket Connect()
        {
            var socket = new Socket(endPoint.AddressFamily, SocketType.Stream, ProtocolType.Unspecified);
            try
            {
                if (endPoint is IPEndPoint) socket.SetSocketOption(SocketOptionLevel.Tcp, SocketOptionName.NoDelay, true);
                socket.Connect(endPoint);
                return socket;
            }
            catch
            {
                socket.Dispose();
                throw;
            }
        }

        private static IPEndPoint Loopback(string address)
        {
            Match parts = Regex.Match(address.Replace("localhost", "127.0.0.1", StringComparison.Ordinal), @"^tcp:\[?(.+?)\]?:([0-9]+)$");
            return IPAddress.TryParse(parts.Groups[1].Value, out IPAddress host) && IPAddress.IsLoopback(host) && ushort.TryParse(parts.Groups[2].Value, out ushort port)
                ? new IPEndPoint(host, port)
                : throw new ArgumentException($"the sidecar runs on the game's own host, so its address is a socket's path or tcp:127.0.0.1:PORT, and not {address}");
        }

        private static string? Variable(string name) => Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;

        private static string InHome(string file) => Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".meshkeep", file);
    }
}
