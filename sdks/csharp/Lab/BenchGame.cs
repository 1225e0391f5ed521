using System;
using System.Collections.Generic;
using System.Globalization;
using System.Threading.Tasks;
using static Meshkeep.Lab.Program;

namespace Meshkeep.Lab
{
    /// <summary>The Java lab's <c>BenchGame</c>, line for line.</summary>
    internal sealed class BenchGame
    {
        private const long RestNanos = 100_000;
        private const long ProbeEveryNanos = 5_000_000;
        private const int SavesInFlight = 4_000;
        private const int Batch = 1_000;
        private const int BatchesInFlight = 40;

        private readonly Worker mesh;
        private readonly List<Piece> mobs = new();
        private readonly List<long> times = new();
        private int next;
        private int inFlight;
        private long saved;

        private BenchGame(Worker mesh) => this.mesh = mesh;

        public static void Play(string id)
        {
            using Worker mesh = Worker.Join(new WorkerOptions
            {
                Id = id,
                Types = { EntityType.InWorld<Piece>("mob").Pose(mob => mob.Pose, (mob, pose) => mob.Pose = pose) },
                OnError = (where, thrown) => Environment.FailFast(where, thrown),
            });
            var game = new BenchGame(mesh);
            Console.WriteLine("0");
            Run(mesh, order => Console.WriteLine(game.Obey(order.Split(' '))), mesh.Poll);
        }

        private string Obey(string[] order)
        {
            long endNanos = NowNanos + (Number(order[1]) * 1_000_000);
            times.Clear();
            return order[0] switch
            {
                "spawn" => Spawn(Number(order[1])),
                "probe" => Probe(endNanos),
                "frames" => Frames(endNanos, Number(order[2])),
                "saveNow" => Flood(endNanos, SavesInFlight, () => Count(mesh.SaveNowAsync(Changed()), 1)),
                "dirty" => Flood(endNanos, BatchesInFlight, () =>
                {
                    for (int i = 0; i < Batch; i++) mesh.Dirty(Changed());
                    Count(mesh.FlushAsync(), Batch);
                }),
                _ => throw new ArgumentException(order[0]),
            };
        }

        private string Spawn(long count)
        {
            while (mesh.FindContainer(mesh.Id) is not { IsReady: true }) PollAndRest();
            while (mobs.Count < count)
            {
                for (int i = 0; i < Batch; i++) mobs.Add(mesh.Spawn(Piece.Carrying(mobs.Count), Place.In(mesh.Id)));
                Count(mesh.FlushAsync(), 0);
                while (inFlight > 0) PollAndRest();
            }

            return mobs.Count.ToString(CultureInfo.InvariantCulture);
        }

        private string Probe(long endNanos)
        {
            for (long startNanos; (startNanos = NowNanos) < endNanos;)
            {
                Count(Timed(mesh.SaveNowAsync(Changed()), startNanos), 0);
                while (inFlight > 0 || NowNanos - startNanos < ProbeEveryNanos) PollAndRest();
            }

            return string.Join(" ", times);
        }

        private string Frames(long endNanos, long changesPerSecond)
        {
            var changes = new Rate();
            Action change = () => mesh.Dirty(Changed());
            for (long due = NowNanos; NowNanos < endNanos; due = AwaitFrame(due))
            {
                changes.Run(changesPerSecond, change);
                long startNanos = NowNanos;
                mesh.Poll();
                times.Add(NowNanos - startNanos);
            }

            return string.Join(" ", times);
        }

        private string Flood(long endNanos, int window, Action save)
        {
            long startNanos = NowNanos;
            saved = 0;
            while (NowNanos < endNanos)
            {
                while (inFlight < window) save();
                PollAndRest();
            }

            while (inFlight > 0) PollAndRest();
            return FormattableString.Invariant($"{saved} {NowNanos - startNanos}");
        }

        private async Task Timed(Task write, long startNanos)
        {
            await write;
            times.Add(NowNanos - startNanos);
        }

        // A failure ends the process, as it should.
        private async void Count(Task write, int saves)
        {
            inFlight++;
            await write;
            inFlight--;
            saved += saves;
        }

        private Piece Changed()
        {
            Piece mob = mobs[next++ % mobs.Count];
            mob.Stamp++;
            return mob;
        }

        private void PollAndRest()
        {
            mesh.Poll();
            Rest(RestNanos);
        }
    }
}
