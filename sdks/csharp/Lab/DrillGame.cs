using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using static Meshkeep.Lab.Program;

namespace Meshkeep.Lab
{
    /// <summary>Plays the workload of the Java lab's <c>DrillGame</c>, and keeps the same journal.</summary>
    internal sealed class DrillGame : IDisposable
    {
        private const long FlushEveryNanos = 250_000_000;

        private readonly Worker mesh;
        private readonly StreamWriter journal = new(Console.OpenStandardOutput());
        private readonly Random chance = new();
        private readonly List<Piece> pieces = new();
        private readonly Queue<Piece> seeded = new();
        private readonly List<long> unflushed = new();
        private readonly Rate changes = new();
        private readonly Rate trades = new();
        private readonly Rate moves = new();
        private readonly double[] workload;
        private long lastStamp;
        private long flushedNanos;
        private bool member;
        private bool playing;
        private bool censusWanted;

        /// <summary>Takes "drill", the stall timeout in milliseconds, the worker's id, the first stamp and the workload.</summary>
        private DrillGame(string[] arguments)
        {
            lastStamp = Number(arguments[3]);
            workload = arguments.Skip(4).Select(word => double.Parse(word, CultureInfo.InvariantCulture)).ToArray();
            mesh = Worker.Start(new WorkerOptions
            {
                Id = arguments[2],
                Types = { EntityType.InWorld<Piece>("piece") },
                StallTimeout = TimeSpan.FromMilliseconds(Number(arguments[1])),
                OnError = (where, thrown) => Environment.FailFast(where, thrown),
            });
            mesh.ContainerReady += container => Attempt(() => Seed(container));
            mesh.Arrived += (entity, how) =>
            {
                Add((Piece)entity);
                if (how.Kind == ArrivalKind.HandedOver) Note("HANDED_OVER");
            };
            mesh.Left += (entity, why) => Remove((Piece)entity, why);
            mesh.DeclaredDead += () =>
            {
                unflushed.Clear();
                member = false;
                Note("DECLARED_DEAD");
            };
        }

        private int Containers => (int)workload[0];

        public static void Play(string[] arguments)
        {
            using var game = new DrillGame(arguments);
            Run(game.mesh, order => (game.playing, game.censusWanted) = (order == "PLAY", order == "CENSUS"), game.Frame);
        }

        public void Dispose()
        {
            mesh.Dispose();
            journal.Dispose();
        }

        /// <summary>A call that the mesh could not see through is simply not acknowledged.</summary>
        private static async void Attempt(Func<Task> call, Action? otherwise = null)
        {
            try
            {
                await call();
            }
            catch (MeshException)
            {
                otherwise?.Invoke();
            }
        }

        private void Frame()
        {
            mesh.Poll(TimeSpan.FromMilliseconds(8));
            while (seeded.TryDequeue(out Piece? piece))
            {
                if (mesh.Holds(piece)) Add(piece);
            }

            Health health = mesh.Health;
            if (health.IsMember && !member) Note("JOINED");
            member = health.IsMember;
            if (member && playing && pieces.Count > 1 && health.HasRoom) Act();
            if (member && censusWanted) Attempt(TakeCensus, () => censusWanted = true);
            if (member && unflushed.Count > 0 && NowNanos - flushedNanos > FlushEveryNanos) Attempt(Flush);
            journal.Flush();
        }

        private void Act()
        {
            changes.Run(pieces.Count * workload[2], () =>
            {
                Piece piece = Any();
                unflushed.Add(Stamp(piece));
                mesh.Dirty(piece);
            });
            trades.Run(workload[3], () => Attempt(() => Trade(Any(), Any())));
            moves.Run(workload[4], () => mesh.Move(Any(), Place.In("c" + chance.Next(Containers))));
        }

        private Task<bool> Seed(Container container) => container.SeedOnceAsync("pieces", seeder =>
        {
            for (long item = Number(container.Id[1..]); item < workload[1]; item += Containers) seeded.Enqueue(seeder.Spawn(Piece.Carrying(item)));
        });

        private async Task Trade(Piece one, Piece other)
        {
            if (one == other) return;
            long first = lastStamp + 1;
            await mesh.TogetherAsync("trade:" + first, new[] { one, other }, tx =>
            {
                (one.Item, other.Item) = (other.Item, one.Item);
                Stamp(one);
                Stamp(other);
            });
            Note("ACKNOWLEDGED", first);
            Note("ACKNOWLEDGED", first + 1);
            Note("TRADED");
        }

        private async Task Flush()
        {
            flushedNanos = NowNanos;
            long[] stamps = unflushed.ToArray();
            unflushed.Clear();
            await mesh.FlushAsync();
            foreach (long stamp in stamps) Note("ACKNOWLEDGED", stamp);
        }

        private async Task TakeCensus()
        {
            censusWanted = false;
            await mesh.FlushAsync();
            foreach (Piece piece in pieces) Note("HOLDS", $"{mesh.KeyOf(piece)} {piece.Stamp} {piece.Item}");
            Note("COUNTED");
        }

        /// <summary>The journal has each change before it can leave the process.</summary>
        private long Stamp(Piece piece)
        {
            Note("CHANGED", $"{piece.Stamp} {++lastStamp}");
            journal.Flush();
            return piece.Stamp = lastStamp;
        }

        private Piece Any() => pieces[chance.Next(pieces.Count)];

        private void Add(Piece piece)
        {
            // One that was put back into the same object never left.
            if (piece.Index >= 0) return;
            piece.Index = pieces.Count;
            pieces.Add(piece);
            Note("ARRIVED", mesh.KeyOf(piece));
        }

        private void Remove(Piece piece, Departure why)
        {
            if (why.Kind == DepartureKind.DeclaredDead) unflushed.Clear();
            Note("LEFT", why.Key);
            if (piece.Index < 0) return;
            Piece last = pieces[^1];
            (pieces[piece.Index], last.Index) = (last, piece.Index);
            pieces.RemoveAt(pieces.Count - 1);
            piece.Index = -1;
        }

        private void Note(string fact, object? rest = null) => journal.Write($"{fact} {DateTimeOffset.UtcNow.ToUnixTimeMilliseconds()} {rest}\n");
    }
}
