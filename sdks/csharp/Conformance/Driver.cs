using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Queries;

namespace Meshkeep.Conformance
{
    /// <summary>The game that the conformance suite steers, with a line of JSON for each operation.</summary>
    internal sealed class Driver
    {
        private readonly Worker mesh;
        private readonly HashSet<Owner> entities = new();
        private int deaths;

        private Driver(Worker mesh)
        {
            this.mesh = mesh;
            mesh.Arrived += (entity, how) => entities.Add((Owner)entity);
            mesh.Left += (entity, why) => entities.Remove((Owner)entity);
            mesh.DeclaredDead += () => deaths++;
        }

        private static void Main(string[] args)
        {
            using Worker mesh = Worker.Start(Game.Options(args[^1]));
            var driver = new Driver(mesh);
            Task input = Task.Run(() =>
            {
                while (Console.ReadLine() is { } line) mesh.Post(() => _ = driver.Answer((Dictionary<string, object?>)Json.Parse(line)!));
            });
            while (mesh.IsRunning && !input.IsCompleted)
            {
                mesh.Poll();
                Thread.Sleep(16);
            }
        }

        private async Task Answer(Dictionary<string, object?> request)
        {
            var answer = new Dictionary<string, object?> { ["id"] = request["id"] };
            try
            {
                await Run(request, answer);
            }
            catch (Exception e)
            {
                Console.Error.WriteLine(e.Message);
                answer["error"] = e is MeshException failure ? Regex.Replace(failure.Kind.ToString(), @"\B[A-Z]", "_$0").ToUpperInvariant() : "INVALID";
            }

            Console.WriteLine(Json.Write(answer));
        }

        private async Task Run(Dictionary<string, object?> request, Dictionary<string, object?> answer)
        {
            string Text(string name) => (string)request[name]!;
            long Number(string name) => (long)request[name]!;
            Owner Held(string name) => (Owner)(mesh.Find(Text(name)) ?? throw new MeshException(MeshError.NotHeld, Text(name) + " is not here"));

            switch (Text("op"))
            {
                case "list":
                    answer["joined"] = mesh.Health.IsMember;
                    answer["deaths"] = deaths;
                    answer["ready"] = mesh.Containers.Where(container => container.IsReady).Select(container => container.Id);
                    answer["entities"] = entities.Where(mesh.Holds).Select(Describe);
                    break;
                case "spawn":
                    Owner spawned = Text("type") == "wagon" ? new Wagon() : new Purse();
                    spawned.Gold = Number("gold");
                    entities.Add(mesh.Spawn(spawned, request.ContainsKey("carrier") ? Place.Aboard(Held("carrier")) : Place.In(Text("container"))));
                    answer["key"] = mesh.KeyOf(spawned);
                    await mesh.FlushAsync();
                    break;
                case "set":
                    Held("key").Gold = Number("gold");
                    if (request.ContainsKey("note")) ((Purse)Held("key")).Note = Text("note");
                    break;
                case "save":
                    await mesh.SaveNowAsync(Held("key"));
                    break;
                case "move":
                    mesh.Move(Held("key"), Place.In(Text("container")));
                    break;
                case "trade":
                    (Owner from, Owner to) = (Held("from"), Held("to"));
                    await mesh.TogetherAsync("trade", new[] { from, to }, tx =>
                    {
                        from.Gold -= Number("amount");
                        to.Gold += Number("amount");
                    });
                    break;
                case "claim":
                    await mesh.ClaimAsync<Hero>(Text("key"));
                    break;
                case "release":
                    await mesh.ReleaseAsync(Held("key"));
                    break;
                case "pay":
                    Owner payer = Held("from");
                    await mesh.TogetherAsync("pay", new[] { payer }, tx =>
                    {
                        payer.Gold -= Number("amount");
                        tx.Send(Text("to"), Game.Pay, new Pay { Amount = Number("amount") });
                    });
                    break;
                case "ask":
                    answer["gold"] = await mesh.AskAsync(Text("to"), Game.Balance, new Balance());
                    break;
                default:
                    throw new ArgumentException("there is no operation " + Text("op"));
            }
        }

        private Dictionary<string, object?> Describe(Owner entity) => new()
        {
            ["key"] = mesh.KeyOf(entity),
            ["type"] = entity.GetType().Name.ToLowerInvariant(),
            ["gold"] = entity.Gold,
            ["note"] = (entity as Purse)?.Note ?? "",
            ["container"] = mesh.PlaceOf(entity).ContainerId,
            ["carrier"] = mesh.PlaceOf(entity).CarrierKey,
        };
    }
}
