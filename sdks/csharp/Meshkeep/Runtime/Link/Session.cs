using System.Globalization;
using Meshkeep.Game;
using Meshkeep.Protocol;

namespace Meshkeep.Link
{
    /// <summary>The game's side of its membership: whether a command may be sent now, and the names that the sidecar will give.</summary>
    internal sealed class Session
    {
        private const long MaxUnsentBytes = 16 << 20;

        private readonly string workerId;
        private readonly ThreadGuard guard;
        private string keyPrefix = "";
        private long lastId;

        internal Session(string workerId, ThreadGuard guard) => (this.workerId, this.guard) = (workerId, guard);

        internal Connection? Connection { get; set; }

        internal bool IsMember { get; private set; }

        /// <summary>How often it has dropped all that it held.</summary>
        internal long Deaths { get; set; }

        internal bool SidecarHasRoom { get; set; } = true;

        internal int MaxStateBytes { get; private set; } = int.MaxValue;

        internal long UnsentBytes => Connection?.UnsentBytes ?? 0;

        internal bool HasRoom => SidecarHasRoom && CanSend;

        internal bool CanSend => UnsentBytes < MaxUnsentBytes;

        /// <summary>Beyond it entities just stay dirty, which bounds the memory and leaves room for calls.</summary>
        internal bool HasRoomForCheckpoints => UnsentBytes < MaxUnsentBytes / 8;

        /// <summary>Why nothing can be written now, if that is so.</summary>
        internal MeshException? Obstacle =>
            !IsMember ? new MeshException(MeshError.NotJoined, $"{workerId} is not a member of the mesh now")
            : !HasRoom ? new MeshException(MeshError.BacklogFull, $"too much of {workerId}'s waits to be stored, so the call changed nothing")
            : null;

        internal void Join(Joined joined) => (keyPrefix, MaxStateBytes, IsMember, SidecarHasRoom) = (joined.KeyPrefix, joined.MaxStateBytes, true, true);

        internal void End() => IsMember = false;

        internal long NextId() => ++lastId;

        /// <summary>What follows the type in a spawn's key, or the recipient in a timer's id.</summary>
        internal string NameOf(long id) => keyPrefix + id.ToString("x12", CultureInfo.InvariantCulture);

        internal void RequireWriter()
        {
            guard.Check();
            if (Obstacle is { } obstacle) throw obstacle;
        }

        /// <summary>For a call that adds nothing to the sidecar's backlog, and so works through an outage.</summary>
        internal void RequireSender()
        {
            guard.Check();
            if (!IsMember || !CanSend) throw Obstacle!;
        }

        /// <summary>Queues a command until the end of this frame's poll. Without a connection it is dropped, as the sidecar's end drops it.</summary>
        internal void Send(object body, long call = 0) => Connection?.Send(call, body);

        /// <summary>A call outside a poll leaves at once, and does not wait for the next frame.</summary>
        internal void FlushOutsidePoll()
        {
            if (!guard.IsPolling) Connection?.Flush();
        }
    }
}
