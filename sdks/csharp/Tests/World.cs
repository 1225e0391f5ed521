using System;
using System.Collections.Generic;

namespace Meshkeep.Tests
{
    internal sealed class Player
    {
        [Persist(Indexed = true)]
        public long Gold { get; set; }

        [Persist]
        public List<string> Bag { get; set; } = new();

        public string Name { get; set; } = "";

        public LocalPose Pose { get; set; } = LocalPose.Origin;
    }

    internal class Crate
    {
        [Persist]
        public int Gold;

        [Persist(HandoverOnly = true)]
        public string Spell = "";

        public LocalPose Pose = LocalPose.Origin;
    }

    internal sealed class Ship
    {
        [Persist]
        public int Hull;

        public LocalPose Pose = LocalPose.Origin;
    }

    internal sealed class Door
    {
        [Persist]
        public bool IsOpen;
    }

    internal sealed class Bank
    {
        [Persist]
        public long Gold;
    }

    internal sealed class Gift
    {
        public Gift(long gold, string note) => (Gold, Note) = (gold, note);

        public long Gold { get; }

        public string Note { get; }
    }

    /// <summary>The game of the tests.</summary>
    internal static class World
    {
        internal static readonly MessageType<Gift> Gift = MessageType.Of<Gift>("gift");
        internal static readonly Question<long, long> Deposit = MessageType.Question<long, long>("deposit");

        internal static readonly EntityType<Bank> Bank = EntityType.OnDemand<Bank>("bank").Answer(Deposit, (bank, gold, tx) => bank.Gold += gold);

        private static readonly EntityType[] Types =
        {
            Bank,
            EntityType.ByKey<Player>("player").Pose(p => p.Pose, (p, pose) => p.Pose = pose).DisplayName(p => p.Name).On(Gift, Receive).OnReturned(Gift, TakeBack),
            EntityType.InWorld<Crate>("crate").Pose(c => c.Pose, (c, pose) => c.Pose = pose),
            EntityType.InWorld<Ship>("ship").Pose(s => s.Pose, (s, pose) => s.Pose = pose).Carrier(),
            EntityType.Scene<Door>("door"),
        };

        internal static WorkerOptions Options(params EntityType[] only)
        {
            var options = new WorkerOptions { CheckEvery = TimeSpan.FromMilliseconds(100), PoseEvery = TimeSpan.FromMilliseconds(50) };
            foreach (EntityType type in only.Length > 0 ? only : Types) options.Types.Add(type);
            return options;
        }

        private static void Receive(Player player, Gift gift, Handling tx)
        {
            player.Gold += gift.Gold;
            player.Bag.Add(gift.Note);
            if (gift.Note == "refuse") tx.Refuse("no, thanks");
            if (gift.Note == "throw") throw new InvalidOperationException("a bug in the handler");
            tx.AfterSave(() => player.Name = "thanked " + tx.Sender);
        }

        private static void TakeBack(Player player, Gift gift, ReturnedMessage tx)
        {
            player.Gold += gift.Gold;
            player.Bag.Add($"{tx.Cause} {gift.Note}");
        }
    }
}
