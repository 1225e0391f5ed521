using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    /// <summary>What a studio gets wrong on its first day.</summary>
    internal sealed class MistakesTest : MeshFixture
    {
        public void NoSidecarAWrongTokenAndAnotherHostAreNamed()
        {
            string absent = Path.Combine(Path.GetTempPath(), Unique("absent"));
            Check.Throws<MeshException>($"no sidecar listens at {absent}", () => Join(new() { Sidecar = absent, JoinTimeout = TimeSpan.FromMilliseconds(200) }));
            Check.Throws<MeshException>("MESHKEEP_SIDECAR_TOKEN", () => Join(new() { Token = "wrong" }));
            Check.Throws<ArgumentException>("on the game's own host", () => _ = new Link.SidecarAddress("tcp:sidecar:7000", null));
            Check.Throws<ArgumentException>("Id is empty", () => Worker.Start(new WorkerOptions()));
        }

        public async Task ABadCallThrowsAndChangesNothing()
        {
            Player ada = await Login();
            Place hall = Place.In("hall");
            Check.Throws<ArgumentException>("not held by this worker", () => Mesh.Dirty(new Player()));
            Check.Throws<ArgumentException>("is held already", () => Mesh.Spawn(ada, hall));
            Check.Throws<ArgumentException>("none of WorkerOptions.Types has the class Sample", () => Mesh.Spawn(new Sample(), hall));
            Check.Throws<ArgumentException>("does not save TrappedCrate.Damage", () => Mesh.Spawn(new TrappedCrate(), hall));
            Check.Throws<ArgumentException>("is no carrier", () => Mesh.Spawn(new Crate(), Place.Aboard(ada)));
            Check.Throws<ArgumentException>("U+000A", () => Mesh.ClaimAsync<Player>("a\nb"));
            Check.Throws<ArgumentException>("add it to WorkerOptions.Messages", () => Mesh.SendAsync("a", MessageType.Of<int>("unknown"), 1));
            Check.Throws<ArgumentException>("cannot be async", () => Mesh.TogetherAsync("t", new[] { ada }, async tx => await Task.Yield()));
            Check.Throws<InvalidOperationException>("cannot be called from a callback", Mesh.Poll);
            var lost = new Crate { Pose = new LocalPose(float.NaN, 0, 0) };
            Check.Throws<ArgumentException>("NaN", () => Mesh.Spawn(lost, hall));
            Check.Throws<ArgumentException>("over the limit of 1048576", () => Mesh.TogetherAsync("t", new[] { ada }, tx => ada.Bag.AddRange(Enumerable.Repeat(new string('x', 60_000), 20))));
            Check.Equal((false, 0), (Mesh.Holds(lost), ada.Bag.Count));
        }

        public async Task AnotherThreadIsRefusedAndCanSubmit()
        {
            Player ada = await Login();
            Exception? refusal = null;
            Task<long>? submitted = null;
            var other = new Thread(() =>
            {
                refusal = Check.Throws<InvalidOperationException>("Use Post or SubmitAsync", () => Mesh.Dirty(ada));
                Mesh.Post(() => ada.Gold = 4);
                submitted = Mesh.SubmitAsync(async mesh =>
                {
                    await mesh.SaveNowAsync(ada);
                    return (await mesh.PeekAsync(mesh.KeyOf(ada)))!.Fields.Get<long>("Gold");
                });
            });
            other.Start();
            await Until(() => submitted?.IsCompleted == true);
            Check.Equal((true, 4L), (refusal != null, submitted!.Result));
        }

        public void WaitingOnTheGamesThreadThrowsRatherThanHangs()
        {
            Check.Throws<AggregateException>("await it in place of Result", () => _ = Login().Result);
            Check.Throws<InvalidOperationException>("await it in place of Result", () => Mesh.FlushAsync().GetAwaiter().GetResult());
            Await(Mesh.FlushAsync());
        }

        public void ALoopMayAwaitATimerBetweenItsFrames() => Await(Task.Run(async () =>
        {
            using Worker mesh = await Worker.JoinAsync(new WorkerOptions { Id = Unique("w"), Types = { World.Options().Types[1] } });
            mesh.Poll();
            async Task Play() => await mesh.SaveNowAsync(await Login(mesh));
            Task play = Play();
            while (!play.IsCompleted)
            {
                await Task.Delay(1);
                mesh.Poll();
            }

            await play;
        }));

        public async Task AThrowingSubscriberSetsItsEntityAsideAndTheOthersRun()
        {
            Player ada = await Login(gold: 9);
            string key = Mesh.KeyOf(ada);
            await Mesh.ReleaseAsync(ada);
            Worker buggy = Join(World.Options());
            var heard = new List<string>();
            buggy.Arrived += (entity, how) =>
            {
                if (how.Key != key) return;
                ((Player)entity).Gold = 0;
                throw new InvalidOperationException("no prefab");
            };
            buggy.Arrived += (_, how) => heard.Add("arrived " + how.Key);
            buggy.Left += (_, why) => heard.Add("left " + why.Key);
            buggy.RestoreFailed += (failed, _) => heard.Add("failed " + failed);

            await Check.Fails(MeshError.Failed, buggy.ClaimAsync<Player>(key));
            await Until(() => heard.Contains("failed " + key));
            Check.Items($"arrived {key}, left {key}, failed {key}", heard.Where(line => line.EndsWith(key, StringComparison.Ordinal)));
            Check.Equal(1, Errors.RemoveAll(error => error == $"Arrived of {key}: no prefab"));
            Check.Equal(9, (await Mesh.ClaimAsync<Player>(key)).Gold);
        }

        public async Task AnAsyncSubscriberSetsItsEntityAsideBeforeAnAwaitAndAfter()
        {
            Player ada = await Login(gold: 9);
            string key = Mesh.KeyOf(ada);
            await Mesh.ReleaseAsync(ada);
            Worker buggy = Join(World.Options());
            Task loading = Task.CompletedTask;
            var failed = new List<string>();
            buggy.Arrived += async (entity, how) =>
            {
                if (how.Key != key) return;
                await loading;
                ((Player)entity).Gold = 0;
                throw new InvalidOperationException("no prefab");
            };
            buggy.RestoreFailed += (which, _) => failed.Add(which);

            await Check.Fails(MeshError.Failed, buggy.ClaimAsync<Player>(key));
            await Until(() => failed.Count(key.Equals) == 1);

            var prefab = new TaskCompletionSource<bool>();
            loading = prefab.Task;
            await buggy.ClaimAsync<Player>(key);
            prefab.SetResult(true);
            await Until(() => failed.Count(key.Equals) == 2);
            Check.Equal(2, Errors.RemoveAll(error => error == $"Arrived of {key}: no prefab"));
            Check.Equal(9, (await Mesh.ClaimAsync<Player>(key)).Gold);
        }

        public async Task AnAsyncCallbackComesBackToThePollWithWhatItThrows()
        {
            Thread game = Thread.CurrentThread;
            Mesh.Post(async () =>
            {
                await Task.Delay(1);
                await Mesh.SaveNowAsync(await Login());
                throw new InvalidOperationException($"on the game's thread: {Thread.CurrentThread == game}");
            });
            await Until(() => Errors.Count > 0);
            Check.Items("an async callback: on the game's thread: True", Errors);
            Errors.Clear();
        }

        public void WhatTheErrorHandlerThrowsLeavesThePoll()
        {
            Worker mesh = Join(new WorkerOptions { OnError = (_, thrown) => throw thrown });
            mesh.Post(() => throw new TimeoutException("fatal"));
            Check.Throws<TimeoutException>("fatal", mesh.Poll);
            Await(mesh.FlushAsync());
        }

        private sealed class TrappedCrate : Crate
        {
            [Persist] public int Damage;
        }
    }
}
