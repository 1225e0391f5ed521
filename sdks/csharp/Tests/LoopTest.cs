using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    /// <summary>What Poll promises, whatever the sidecar does.</summary>
    internal sealed class LoopTest : MeshFixture
    {
        public void AQuietFrameAllocatesNothing()
        {
            int reads = 0;
            int reports = 0;
            EntityType<Sample> type = EntityType.ByKey<Sample>(Unique("sample")).DisplayName(sample => sample.Motto).Pose(
                sample =>
                {
                    reads++;
                    return sample.Camp;
                },
                (sample, pose) => sample.Camp = pose);
            Worker mesh = Join(World.Options(type));
            mesh.HealthReported += _ => reports++;
            for (int i = 0; i < 100; i++) mesh.Spawn(Sample.Filled(), Place.Nowhere);
            Await(mesh.SaveAllAsync());

            // A window with a report and with passes over every entity. The first has the runtime's own work, and any may get a container.
            long allocated = -1;
            for (int window = 0; window < 20 && allocated != 0; window++)
            {
                (allocated, reads, reports) = (0, 0, 0);
                for (; reports == 0 || reads < 1_000; Thread.Sleep(2))
                {
                    long before = GC.GetAllocatedBytesForCurrentThread();
                    mesh.Poll();
                    mesh.ReportTick(TimeSpan.FromMilliseconds(1));
                    allocated += GC.GetAllocatedBytesForCurrentThread() - before;
                    Mesh.Poll();
                }
            }

            Check.Equal(0, allocated);
        }

        public void TasksContinueInsideThePollUnderAnEnginesContext()
        {
            SynchronizationContext.SetSynchronizationContext(new NeverPumped());
            try
            {
                async Task<Thread> Play()
                {
                    await Mesh.SaveNowAsync(await Login());
                    return Thread.CurrentThread;
                }

                Check.Equal(Thread.CurrentThread, Await(Play()));
            }
            finally
            {
                SynchronizationContext.SetSynchronizationContext(null);
            }
        }

        public async Task ACancelledCallEndsInAPoll()
        {
            (Relay relay, Worker mesh) = JoinThroughRelay();
            relay.Pause();
            using var timeout = new CancellationTokenSource(1);
            Task claim = mesh.ClaimAsync<Player>(Unique("player:"), cancel: timeout.Token);
            await Until(() => claim.IsCanceled);
            relay.Resume();
            await mesh.FlushAsync();
        }

        public async Task AfterLosingTheSidecarItDropsEverythingAndJoinsAgain()
        {
            (Relay relay, Worker mesh) = JoinThroughRelay();
            Player neighbour = await Login();
            await Mesh.SaveNowAsync(neighbour);
            Player ada = await Login(mesh, gold: 1);
            string key = mesh.KeyOf(ada);
            await mesh.SaveNowAsync(ada);
            Watch watch = mesh.Watch(keys: new[] { Mesh.KeyOf(neighbour) });
            await Until(() => watch.IsReady);
            var heard = new List<string>();
            mesh.Left += (entity, why) => heard.AddRange(entity == ada ? new[] { $"left {why.Kind}" } : Array.Empty<string>());
            watch.Gone += (_, why) => heard.Add($"gone {why}");
            mesh.DeclaredDead += () => heard.Add("dead");

            relay.Cut();
            ada.Gold = 2;
            await Check.Fails(MeshError.Interrupted, mesh.SaveNowAsync(ada));
            await Check.Fails(MeshError.NotHeld, mesh.SaveNowAsync(ada));
            await Until(() => heard.Contains("dead") && mesh.Health.IsMember && watch.IsReady);
            Check.Items("left DeclaredDead, gone Interrupted, dead", heard);
            Check.Equal((1L, 1, 1L), ((await mesh.ClaimAsync<Player>(key)).Gold, watch.All.Count, mesh.Stats.Deaths));
        }

        public async Task ASidecarThatStopsReadingNeitherBlocksTheGameNorFillsItsHeap()
        {
            (Relay relay, Worker mesh) = JoinThroughRelay();
            Player ada = await Login(mesh);
            ada.Bag.AddRange(Enumerable.Repeat(new string('x', 50_000), 18));
            relay.Pause();
            // Each frame has nearly a megabyte to save.
            EachFrame = () =>
            {
                ada.Gold++;
                mesh.Dirty(ada);
            };
            await Until(() => ada.Gold > 60);
            EachFrame = null;
            Check.That(mesh.Health.BacklogBytes < 8 << 20, $"checkpoints to wait, and {mesh.Health.BacklogBytes} bytes do");

            MeshException full = Check.Throws<MeshException>("changed nothing", () => Enumerable.Range(0, 100).ToList().ForEach(_ => mesh.SaveNowAsync(ada)));
            Check.Equal(MeshError.BacklogFull, full.Kind);
            relay.Cut();
            relay.Resume();
            await Until(() => !mesh.Holds(ada));
        }

        public async Task ShuttingDownSavesWhatNobodyMarked()
        {
            Worker mesh = Join(World.Options());
            Player ada = await Login(mesh);
            string key = mesh.KeyOf(ada);
            await Until(() => true);
            ada.Gold = 12;
            Check.Items("", mesh.Shutdown(TimeSpan.FromSeconds(30)));
            Check.Equal((false, 12L), (mesh.IsRunning, (await Mesh.ClaimAsync<Player>(key)).Gold));
            await Check.Fails(MeshError.NotJoined, mesh.LocateAsync(key));
        }

        private (Relay Relay, Worker Mesh) JoinThroughRelay()
        {
            WorkerOptions options = World.Options();
            Relay relay = Using(new Relay());
            options.Sidecar = relay.Address;
            return (relay, Join(options));
        }

        private sealed class NeverPumped : SynchronizationContext
        {
            public override void Post(SendOrPostCallback d, object state)
            {
            }
        }
    }
}
