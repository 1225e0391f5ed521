using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    internal sealed class MessagesTest : MeshFixture
    {
        public async Task AGiftArrivesOrComesBack()
        {
            (Player ada, Player bob) = (await Login(gold: 111), await Login());
            await Mesh.TogetherAsync("gifts", new[] { ada }, tx =>
            {
                ada.Gold -= 111;
                tx.Send(Mesh.KeyOf(bob), World.Gift, new Gift(1, "enjoy"));
                tx.Send(Mesh.KeyOf(bob), World.Gift, new Gift(10, "refuse"));
                tx.Send(Mesh.KeyOf(bob), World.Gift, new Gift(100, "throw"));
            });
            await Until(() => ada.Gold == 110 && bob.Name == "thanked " + Mesh.KeyOf(ada));
            Check.Items("Failed throw, Refused refuse", ada.Bag.OrderBy(note => note, StringComparer.Ordinal));
            Check.Equal((1L, "enjoy"), (bob.Gold, bob.Bag.Single()));
            Check.Equal(3, Errors.RemoveAll(error => error == $"the handler of gift on {Mesh.KeyOf(bob)}: a bug in the handler"));
        }

        public async Task ATimerComesUnlessItIsCancelled()
        {
            Player ada = await Login();
            string timer = "";
            await Mesh.TogetherAsync("set", new[] { ada }, tx =>
            {
                timer = tx.SendAt(DateTimeOffset.UtcNow.AddDays(1), tx.KeyOf(ada), World.Gift, new Gift(0, "late"));
                tx.SendAfter(TimeSpan.FromMilliseconds(1), tx.KeyOf(ada), World.Gift, new Gift(0, "soon"));
            });
            await Until(() => ada.Bag.Count == 1);
            await Mesh.TogetherAsync("cancel", new[] { ada }, tx => tx.Cancel(timer));
            await Until(() => ada.Bag.Count == 2);
            Check.Items("soon, Cancelled late", ada.Bag);
        }

        public async Task EntitiesOnDemandAnswerAndAreClaimedTogether()
        {
            (EntityKey a, EntityKey b) = (World.Bank.Key(Unique("a")), World.Bank.Key(Unique("b")));
            Check.Items("5, 12", await Task.WhenAll(Mesh.AskAsync(a, World.Deposit, 5), Mesh.AskAsync(a, World.Deposit, 7)));
            IReadOnlyList<Bank> banks = await Mesh.ClaimAllAsync<Bank>(new[] { b, a });
            await Mesh.TogetherAsync("merge", banks, tx => (banks[0].Gold, banks[1].Gold) = (banks[1].Gold, 0));
            Check.Equal(12, await Mesh.AskAsync(b, World.Deposit, 0));
            await Check.Fails(MeshError.Returned, Mesh.AskAsync(Unique("nobody:"), World.Deposit, 1));
        }

        public async Task AReservedKeyIsTakenOnce()
        {
            string name = Unique("player:");
            ReservedKey key = await Mesh.ReserveAsync(name);
            await Mesh.TogetherAsync("found", Array.Empty<object>(), tx => tx.Spawn(key, new Player(), Place.Nowhere));
            await Check.Fails(MeshError.Taken, Mesh.ReserveAsync(name));
            await Mesh.SendAsync(name, World.Gift, new Gift(3, ""));
            await Until(() => Mesh.Find(name) is Player { Gold: 3 });
        }

        public async Task AWatchShowsAnotherWorkersEntity()
        {
            Worker other = Join(World.Options());
            Player ada = await Login(other, gold: 1);
            await other.SaveNowAsync(ada);
            var heard = new List<string>();
            Watch watch = Using(Mesh.Watch(keys: new[] { other.KeyOf(ada) }));
            watch.Seen += copy => heard.Add($"seen {copy.As<Player>().Gold} on {copy.Holder?.WorkerId}");
            watch.Changed += copy => heard.Add($"changed {copy.Fields.Get<long>("Gold")}");
            watch.Moved += copy => heard.Add($"moved {copy.Pose.Position.X}");
            watch.Gone += (_, why) => heard.Add($"gone {why}");
            await Until(() => watch.IsReady);
            ada.Gold = 2;
            await Until(() => heard.Count == 2);
            ada.Pose = new LocalPose(3, 0, 0);
            other.DirtyPose(ada);
            await Until(() => heard.Count == 3);
            await other.DestroyAsync(ada);
            await Until(() => watch.All.Count == 0);
            Check.Items($"seen 1 on {other.Id}, changed 2, moved 3, gone Destroyed", heard);
        }

        public async Task AQueryTakesAPlayersTextAsText()
        {
            string name = Unique("\"Zoë\\ \U0001F409\n");
            foreach (long gold in new[] { 1, 9007199254740993, 20 })
                await Mesh.SaveNowAsync(await Mesh.ClaimAsync(Unique("player:"), new Player { Gold = gold, Name = name }));
            EntityQuery richest = EntityQuery.Of("player").Where(".name", Comparison.EqualTo, name).Where("gold", Comparison.AtLeast, 10).SortDescending("gold");
            QueryPage first = await Mesh.QueryAsync(richest.Limit(1));
            QueryPage second = await Mesh.QueryAsync(richest.After(first.After));
            Check.Equal((name, 9007199254740993, 20L), (first.Rows.Single().Name, first.Rows[0].GetInt64("gold"), second.Rows.Single().GetInt64("gold")));
            await Check.Fails(MeshError.Failed, Mesh.QueryAsync(EntityQuery.Of("player").SortAscending("glod")));
        }

        public async Task TheCacheComputesOnce()
        {
            (string key, int runs) = (Unique("terrain."), 0);
            byte[] Bake() => new[] { (byte)Interlocked.Increment(ref runs) };
            Check.Equal(null, await Mesh.Cache.TryGetAsync(key));
            Task<byte[]> failing = Mesh.Cache.GetOrComputeAsync(key, () => throw new TimeoutException("the oven is cold"));
            await Until(() => failing.IsCompleted);
            Check.Throws<TimeoutException>("the oven is cold", () => failing.GetAwaiter().GetResult());
            Check.Items("1", await Mesh.Cache.GetOrComputeAsync(key, Bake));
            while (await Mesh.Cache.TryGetAsync(key) == null) await Until(() => true);
            Check.Items("1", await Mesh.Cache.GetOrComputeAsync(key, Bake));
            Check.Equal(PutResult.AlreadyStored, await Mesh.Cache.PutAsync(key, new byte[] { 1 }));
            Check.Equal(PutResult.Stored, await Mesh.Cache.PutAsync(key + ".large", new byte[1 << 20]));
            Check.Equal(1 << 20, (await Mesh.Cache.TryGetAsync(key + ".large"))?.Length);
        }
    }
}
