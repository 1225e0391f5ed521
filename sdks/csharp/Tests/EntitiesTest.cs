using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    internal sealed class EntitiesTest : MeshFixture
    {
        public async Task APlayerComesBackAsItLoggedOut()
        {
            Player ada = await Login(gold: 5);
            string key = Mesh.KeyOf(ada);
            (ada.Gold, ada.Pose) = (6, new LocalPose(1, 2, 3));
            Check.Equal(Mesh.Id, (await Mesh.LocateAsync(key))?.WorkerId);
            Check.Equal(6, (await Mesh.PreviewAsync(ada)).Fields.Get<long>("Gold"));
            ada.Bag.Add("sword");
            await Mesh.ReleaseAsync(ada);
            Check.Equal(null, await Mesh.LocateAsync(key));

            Player again = await Mesh.ClaimAsync<Player>(key);
            Check.Equal((false, 6L, "sword", ada.Pose), (again == ada, again.Gold, again.Bag.Single(), again.Pose));
        }

        public async Task ALoginElsewhereTakesTheUnsavedState()
        {
            Worker other = Join(World.Options());
            Departure? left = null;
            Player ada = await Login(other);
            other.Left += (entity, why) => left = entity == ada ? why : left;
            ada.Gold = 77;
            Check.Equal(77, (await Mesh.ClaimAsync<Player>(other.KeyOf(ada))).Gold);
            Check.Equal((DepartureKind.WantedElsewhere, Mesh.Id), (left!.Kind, left.NewHolder?.WorkerId));
            Check.Throws<ArgumentException>("has left this worker (WantedElsewhere)", () => other.SaveNowAsync(ada));
        }

        public async Task ChangesThatNobodyMarkedAreFound()
        {
            Player ada = await Login();
            ada.Gold = 3;
            await UntilStored(Mesh.KeyOf(ada), saved => saved?.Fields.Get<int>("Gold") == 3);
            ada.Pose = new LocalPose(9, 0, 0);
            await UntilStored(Mesh.KeyOf(ada), saved => saved!.Pose == ada.Pose);
        }

        public async Task AFlushCoversWhatIsMarkedAndNamesWhatCannotBeSaved()
        {
            Worker mesh = Join(new WorkerOptions { CheckEvery = TimeSpan.FromDays(1), Types = { World.Options().Types[1] } });
            (Player ada, Player bob) = (await Login(mesh), await Login(mesh));
            var failures = new List<string>();
            mesh.SaveFailed += (_, why) => failures.Add(why.Message);
            await mesh.FlushAsync();
            (ada.Gold, bob.Gold) = (1, 2);
            mesh.Dirty(ada);
            await mesh.FlushAsync();
            Check.Equal((1, 0), (await GoldOf(mesh, ada), await GoldOf(mesh, bob)));

            ada.Bag = null!;
            await Check.Fails(MeshError.Failed, mesh.SaveAllAsync());
            await Check.Fails(MeshError.Failed, mesh.FlushAsync());
            Check.Says("field Player.bag: it is null", failures.Single());
            Check.Throws<StateException>("field Player.bag", () => mesh.ReleaseAsync(ada));
            Check.Equal(2, await GoldOf(mesh, bob));
            ada.Bag = new List<string>();
            await mesh.FlushAsync();
        }

        public async Task ATradeIsStoredWholeOrUndone()
        {
            Container hall = await NewContainer();
            Player ada = await Login();
            Crate crate = Mesh.Spawn(new Crate { Gold = 50 }, Place.In(hall));
            var spawned = new Crate();
            string key = Mesh.KeyOf(crate);
            Check.Throws<InvalidOperationException>("cannot be used inside an atomic save", () => Mesh.TogetherAsync("loot", new object[] { ada, crate }, tx =>
            {
                (ada.Gold, crate.Gold, ada.Pose) = (50, 0, new LocalPose(1, 1, 1));
                ada.Bag.Add("lid");
                tx.Spawn(spawned, Place.In(hall));
                Mesh.DestroyAsync(crate);
            }));
            Check.Equal((0L, 50, 0, LocalPose.Origin, false), (ada.Gold, crate.Gold, ada.Bag.Count, ada.Pose, Mesh.Holds(spawned)));

            await Mesh.TogetherAsync("loot", new object[] { ada, crate }, tx =>
            {
                ada.Gold += crate.Gold;
                tx.Destroy(crate);
                tx.Spawn(spawned, Place.In(hall));
            });
            Check.Equal((50, null, false), (await GoldOf(Mesh, ada), await Mesh.PeekAsync(key), Mesh.Holds(crate)));
            Check.Equal(hall.Id, (await Mesh.PeekAsync(Mesh.KeyOf(spawned)))?.Place.ContainerId);
        }

        public async Task ATradeThatTheSidecarRefusesIsPutBack()
        {
            Player ada = await Login(gold: 7);
            // Not yet sent, and no part of the trade.
            ada.Gold = 10;
            var crate = new Crate { Gold = 10 };
            Task trade = Mesh.TogetherAsync("drop", new[] { ada }, tx =>
            {
                ada.Gold = 0;
                tx.Spawn(crate, Place.In("no-such-container"));
            });
            await Until(() => trade.IsCompleted);
            Check.Throws<ArgumentException>("no-such-container", () => trade.GetAwaiter().GetResult());
            await Until(() => ada.Gold == 10 && !Mesh.Holds(crate));
            await Mesh.SaveNowAsync(ada);
            Check.Equal(10, await GoldOf(Mesh, ada));
        }

        public async Task CargoIsStowedWithItsCarrierAndSetDownWithoutIt()
        {
            Container hall = await NewContainer();
            Ship ship = Mesh.Spawn(new Ship { Pose = new LocalPose(10, 0, 0) }, Place.In(hall));
            Crate crate = Mesh.Spawn(new Crate { Pose = new LocalPose(1, 0, 0) }, Place.Aboard(ship));
            (string shipKey, string crateKey) = (Mesh.KeyOf(ship), Mesh.KeyOf(crate));
            Check.Equal(crate, Mesh.RidersOf(ship).Single());
            Check.That(await Mesh.AreTogetherAsync(ship, crate), "cargo to stay with its carrier");
            crate.Gold = 4;
            await Mesh.StowAsync(ship);

            ship = await Mesh.UnstowAsync<Ship>(shipKey, Place.In(hall));
            await Until(() => Mesh.Find(crateKey) is Crate back && back != crate);
            crate = (Crate)Mesh.Find(crateKey)!;
            await Mesh.DestroyAsync(ship);
            await Until(() => Mesh.PlaceOf(crate).ContainerId == hall.Id);
            Check.Equal((4, new Vector3(11, 0, 0)), (crate.Gold, crate.Pose.Position));
        }

        public async Task AContainerIsSeededOnceAndItsSceneIsBound()
        {
            Container hall = await NewContainer();
            await Check.Fails(MeshError.Failed, hall.SeedOnceAsync("v1", seeder => throw new InvalidOperationException("a bug")));
            Check.Items($"the seeder v1 of {hall.Id}: a bug", Errors);
            Errors.Clear();
            Crate? crate = null;
            Check.Equal(true, await hall.SeedOnceAsync("v1", seeder => crate = seeder.Spawn(new Crate())));
            Check.Equal(false, await hall.SeedOnceAsync("v1", seeder => seeder.Spawn(new Crate())));

            uint id = (uint)Guid.NewGuid().GetHashCode() | 1;
            Door door = await Mesh.BindAsync(id, new Door(), hall);
            door.IsOpen = true;
            await Mesh.ReleaseAsync(door);
            var reloaded = new Door();
            await Mesh.BindAsync(id, reloaded, hall);
            Check.That(reloaded.IsOpen, "the scene's object to get its state");

            long records = await Mesh.CountRecordsAsync(hall.Area.Scope);
            await Mesh.ForgetAsync(crate!);
            Check.Equal((records - 1, true), (await Mesh.CountRecordsAsync(hall.Area.Scope), Mesh.Holds(crate!)));
        }

        public async Task APawnTakesOnItsPlayersRecord()
        {
            Player ada = await Login(gold: 8);
            string key = Mesh.KeyOf(ada);
            await Mesh.ReleaseAsync(ada);
            Player pawn = Mesh.Spawn(new Player { Pose = new LocalPose(5, 0, 0) }, Place.In(await NewContainer()));
            Check.Equal(pawn, await Mesh.ClaimOntoAsync(key, pawn, keepPose: true));
            Check.Equal((8L, key, 5f), (pawn.Gold, Mesh.KeyOf(pawn), pawn.Pose.Position.X));
        }

        public async Task ADrainHandsEntitiesOverWithWhatOnlyTravels()
        {
            Container hall = await NewContainer();
            Crate crate = Mesh.Spawn(new Crate(), Place.In(hall));
            Crate friend = Mesh.Spawn(new Crate(), Place.In(hall));
            uint group = Mesh.KeepTogether(crate, friend).Group;
            Check.That(Mesh.Hold(hall, TimeSpan.FromHours(1), "boss").Remaining <= Hold.Max, "a hold to be cut to the limit");
            Mesh.Hold(hall, TimeSpan.Zero, "");
            string key = Mesh.KeyOf(crate);
            (crate.Gold, crate.Spell) = (2, "haste");

            await Until(() => true);
            Worker leaver = Mesh;
            Worker heir = ReplaceShared();
            Using(heir.Request(new[] { hall.Area }));
            leaver.RequestDrain();
            await Until(() => heir.Find(key) != null && !leaver.IsRunning);
            var arrived = (Crate)heir.Find(key)!;
            Check.Equal((2, "haste", group, false), (arrived.Gold, arrived.Spell, heir.GroupOf(arrived), hall.IsLeased));
        }

        private static async Task<int> GoldOf(Worker mesh, Player player) => (await mesh.PeekAsync(mesh.KeyOf(player)))!.Fields.Get<int>("Gold");
    }
}
