// Game.cs
using Meshkeep;

class Game
{
    readonly Worker mesh;
    readonly List<Crate> crates = [];
    Player? player;

    public Game(Worker mesh)
    {
        this.mesh = mesh;
        mesh.ContainerReady += async container => await container.SeedOnceAsync("treasure", seeder =>
        {
            for (int i = 0; i < 3; i++) crates.Add(seeder.Spawn(new Crate { Gold = 100 }));
        });
        mesh.Arrived += (entity, how) =>
        {
            if (entity is Crate crate) crates.Add(crate);
        };
        mesh.Left += (entity, why) =>
        {
            if (entity is Crate crate) crates.Remove(crate);
            if (entity == player) player = null;
        };
    }

    public int Crates => crates.Count;

    public async Task Login(string account)
    {
        player = await mesh.ClaimAsync<Player>($"player:{account}");
        Console.WriteLine($"Logged in with {player.Gold} gold.");
    }

    public async Task Loot()
    {
        if (player is not Player looter || crates is not [Crate crate, ..]) return;
        await mesh.TogetherAsync("loot", [looter, crate], tx =>
        {
            looter.Gold += crate.Gold;
            looter.Bag.Add(new Item("plank", 2));
            tx.Destroy(crate);
        });
        Console.WriteLine($"Saved with {looter.Gold} gold.");
    }
}
