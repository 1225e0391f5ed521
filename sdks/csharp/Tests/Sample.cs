using System;
using System.Collections.Generic;
using System.Numerics;

namespace Meshkeep.Tests
{
    internal enum Race
    {
        Human = 10,
        DarkElf = 5,
        [Persist("ORC")]
        Greenskin = 7,
    }

    [Flags]
    internal enum Perks : byte
    {
        None = 0,
        Swift = 1,
        NightEyes = 128,
        Both = Swift | NightEyes,
    }

    internal struct Stats
    {
        public short Level;
        public bool IsElite;
        public double? Luck;
    }

    internal sealed class Item
    {
        public Item(int id, string label, Stats? bonus) => (Id, Label, Bonus) = (id, label, bonus);

        public int Id { get; }

        public string Label { get; }

        public Stats? Bonus { get; }
    }

    internal class Being
    {
        [Persist]
        private int _hitPoints;

        internal void Heal(int to) => _hitPoints = to;
    }

    /// <summary>A field of every kind. Sample.java is its twin, and state-vectors.json has the bytes of both.</summary>
    internal sealed class Sample : Being
    {
        [Persist] public bool IsAlive;
        [Persist] public sbyte Tilt;
        [Persist] public short Depth;
        [Persist] public long XPTotal;
        [Persist] public float Speed;
        [Persist] public double Mass;
        [Persist] public string Motto = "";
        [Persist] public string? Nickname = "";
        [Persist] public byte[] Skin = Array.Empty<byte>();
        [Persist] public Guid Account;
        [Persist] public Vector3 Home;
        [Persist] public LocalPose Camp;
        [Persist] public Race Race = Race.Human;
        [Persist] public Perks Perks;
        [Persist] public DateTimeOffset Born;
        [Persist] public TimeSpan Played;
        [Persist] public int? Rank = 0;
        [Persist] public Item? Held;
        [Persist] public int[] Scores = Array.Empty<int>();
        [Persist] public HashSet<string> Tags = new();
        [Persist] public Dictionary<string, List<Item?>?> Chests = new();
        [Persist("stats")] public Stats Sheet;

        private long gold;

        [Persist]
        public List<Item> Bag { get; } = new();

        [Persist]
        public long Gold { get => gold; set => gold = value; }

        internal static Sample Filled()
        {
            var sword = new Item(7, "sword", new Stats { Level = 2, IsElite = true, Luck = 0.5 });
            var sample = new Sample
            {
                IsAlive = true,
                Tilt = -3,
                Depth = -300,
                XPTotal = 9007199254740993,
                Speed = 1.5f,
                Mass = -0.1,
                Motto = "Zoë \U0001F409",
                Nickname = null,
                Skin = new byte[] { 0, 200, 255 },
                Account = Guid.Parse("00112233-4455-6677-8899-aabbccddeeff"),
                Home = new Vector3(1, 2, 3),
                Camp = new LocalPose(4, 5, 6),
                Race = Race.DarkElf,
                Perks = Perks.Both,
                Born = new DateTimeOffset(1969, 12, 31, 23, 59, 58, 250, TimeSpan.Zero),
                Played = TimeSpan.FromSeconds(90),
                Rank = null,
                Held = sword,
                Scores = new[] { 1, -1 },
                Tags = { "vip" },
                Chests = { ["attic"] = new List<Item?> { null, sword } },
                Sheet = new Stats { Level = 9 },
                Bag = { sword, new Item(8, "", null) },
                Gold = 100,
            };
            sample.Heal(41);
            return sample;
        }
    }
}
