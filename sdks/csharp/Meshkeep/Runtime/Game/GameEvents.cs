using System;

namespace Meshkeep.Game
{
    /// <summary>The subscribers of the worker's events.</summary>
    internal sealed class GameEvents
    {
        internal Subscribers<Action<object, Arrival>> Arrived { get; } = new(nameof(Arrived));

        internal Subscribers<Action<object, Departure>> Left { get; } = new(nameof(Left));

        internal Subscribers<Action<object, OperatorEdit>> Edited { get; } = new(nameof(Edited));

        internal Subscribers<Action<Container>> ContainerGained { get; } = new(nameof(ContainerGained));

        internal Subscribers<Action<Container>> ContainerReady { get; } = new(nameof(ContainerReady));

        internal Subscribers<Action<Container>> ContainerLost { get; } = new(nameof(ContainerLost));

        internal Subscribers<Action<string, string>> RestoreFailed { get; } = new(nameof(RestoreFailed));

        internal Subscribers<Action<string, string>> UnreadableType { get; } = new(nameof(UnreadableType));

        internal Subscribers<Action<object, Exception>> SaveFailed { get; } = new(nameof(SaveFailed));

        internal Subscribers<Action<Health>> HealthReported { get; } = new(nameof(HealthReported));

        internal Subscribers<Action> DeclaredDead { get; } = new(nameof(DeclaredDead));
    }
}
