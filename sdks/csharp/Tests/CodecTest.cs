using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Meshkeep.State;

namespace Meshkeep.Tests
{
    /// <summary>What only C# has.</summary>
    internal sealed class CodecTest
    {
        public void NamesAreSpeltAsInJava()
        {
            Check.Items("maxGold, maxGold, maxGold, hp, hpLeft, x, item1", "MaxGold _maxGold m_MaxGold HP HPLeft X Item1".Split().Select(StoredNames.OfMember));
            Check.Items("DARK_ELF, NPC_GUARD, RED_TEAM, TIER2_SWORD", "DarkElf NPCGuard RED_TEAM Tier2Sword".Split().Select(StoredNames.OfConstant));
        }

        public void ValuesThatJavaLacksComeBack()
        {
            Check.Equal(((byte)200, 'é', uint.MaxValue, 76561198000000000UL), Copy(((byte)200, 'é', uint.MaxValue, 76561198000000000UL)));
            Check.Equal(new DateTime(2020, 2, 29).AddTicks(1), Copy(new DateTime(2020, 2, 29).AddTicks(1)));
            Check.Equal((7, "seven"), Copy((7, "seven")));
            Check.Items("1, 2", Copy(new Queue<int>(new[] { 1, 2 })));
            Check.Items("[1, a]", Copy<IReadOnlyDictionary<int, string>>(new Dictionary<int, string> { [1] = "a" }));
            Check.Equal(70_000, Copy(new Large { Bytes = new byte[70_000] }).Bytes.Length);
        }

        public void AMemberThatCannotBeSavedIsRefusedByName()
        {
            Check.Throws<NotSupportedException>("Holder.Value: System.Decimal cannot be saved", () => EntityType.InWorld<Holder<decimal>>("t"));
            Check.Throws<NotSupportedException>("System.Object cannot be saved", () => EntityType.InWorld<Holder<List<object>>>("t"));
            Check.Throws<NotSupportedException>("System.Action cannot be saved", () => EntityType.InWorld<Holder<Action>>("t"));
            Check.Throws<NotSupportedException>("System.Uri cannot be saved", () => EntityType.InWorld<Holder<Uri>>("t"));
            Check.Throws<NotSupportedException>("System.Int32[,] cannot be saved", () => EntityType.InWorld<Holder<int[,]>>("t"));
            Check.Throws<NotSupportedException>("Node holds itself", () => EntityType.InWorld<Holder<Node>>("t"));
            Check.Throws<NotSupportedException>("Computed.Total: it is static or lacks", () => EntityType.InWorld<Computed>("t"));
            Check.Throws<ArgumentException>("mark the members of Node with [Persist]", () => Worker.Start(new() { Id = "w", Types = { EntityType.InWorld<Node>("t") } }));
        }

        public void AValueThatWouldComeBackDifferentIsRefused()
        {
            Check.Throws<StateException>("it is null", () => Copy(new List<Item> { null! }));
            Check.Throws<StateException>("99 is no constant of Race", () => Copy((Race)99));
            Check.Throws<StateException>("no single flags for the bits 0x2", () => Copy((Perks)3));
            Check.Throws<StateException>("over the largest stored number", () => Copy(ulong.MaxValue));
            Check.Throws<StateException>("use DateTime.UtcNow", () => Copy(DateTime.Now));
            Check.Throws<StateException>("a Sample would come back as a Being", () => Copy<Being>(new Sample()));
            Check.Throws<StateException>("over the limit of 65534", () => Copy(new string('x', 65_535)));
            Check.Throws<StateException>("without its comparer", () => Copy(new[] { new HashSet<string>(StringComparer.OrdinalIgnoreCase) }));
            Check.Throws<ArgumentException>("", () => Copy("\ud800"));
            Check.Throws<StateException>("a byte cannot hold 256", () => Codecs.For<byte>().Decode(new byte[] { 0, 1 }));
            Check.Throws<StateException>("cannot hold 150 ns", () => Codecs.For<TimeSpan>().Decode(Codecs.For<long>().Encode(150)));
            Check.Throws<StateException>("count as repeats", () => Codecs.For<HashSet<int>>().Decode(Codecs.For<int[]>().Encode(new[] { 1, 1 })));
        }

        public void ACollectionKeepsItsComparerAndAReadOnlyOneItsIdentity()
        {
            FieldSet fields = EntityType.InWorld<Collections>("t").Definition.State;
            var loaded = new Collections { Fixed = { 9 } };
            List<int> handedOut = loaded.Fixed;
            fields.Load(loaded, fields.Encode(new Collections { Fixed = { 1 }, Ores = { ["Iron"] = 5 } }).Copy().Split());
            Check.Equal(5, loaded.Ores["IRON"]);
            Check.Items("1", handedOut);
        }

        public void WithoutAnnotationsAnyReferenceMayBeNull() => Check.Equal(null, Copy(new Oblivious()).Items);

        public void UnitysVectorsAreStoredAsJavas()
        {
            Check.Equal(Protocol.ShapeKind.Vec3, Codecs.For<UnityEngine.Vector3>().Shape.Kind);
            Check.Equal(new Vector3(1, 2, 3), Codecs.For<Vector3>().Decode(Codecs.For<UnityEngine.Vector3>().Encode(new(1, 2, 3))));
            Check.Throws<NotSupportedException>("cannot be saved", () => Codecs.For<UnityEngine.Transform>());
        }

        public void FieldsAreReadRightWhileTheCollectorMovesTheirObjects()
        {
            var samples = Enumerable.Range(0, 20).Select(_ => Sample.Filled()).ToList();
            foreach (Sample sample in samples)
            {
                GC.Collect(0);
                VectorsTest.CheckIsFilled(sample);
            }
        }

        private static T Copy<T>(T value) => Codecs.For<T>().Decode(Codecs.For<T>().Encode(value));

        private sealed class Holder<T>
        {
            [Persist] public T? Value;
        }

        private sealed class Node
        {
            public Node? Next;
        }

        private sealed class Computed
        {
            [Persist] public int Total => 1;
        }

        private sealed class Large
        {
            [Persist(Large = true)] public byte[] Bytes = Array.Empty<byte>();
        }

        private sealed class Collections
        {
            [Persist] public readonly List<int> Fixed = new();
            [Persist] public Dictionary<string, int> Ores = new(StringComparer.OrdinalIgnoreCase);
        }

#nullable disable
        private sealed class Oblivious
        {
            public List<Item> Items;
        }
    }
}
