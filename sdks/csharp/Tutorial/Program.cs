// Program.cs
using Meshkeep;

using Worker mesh = Worker.Join(new WorkerOptions
{
    Id = args[0],
    Types = { EntityType.InWorld<Crate>("crate"), EntityType.ByKey<Player>("player") },
    DrainOnExit = true,
});
var game = new Game(mesh);
mesh.Post(async () => await game.Login(args[0]));

// Another thread may not call the worker, so it posts.
_ = Task.Run(() =>
{
    while (Console.ReadLine() != null) mesh.Post(async () => await game.Loot());
});

for (int shown = -1; mesh.IsRunning; Thread.Sleep(16))
{
    mesh.Poll();
    if (shown != game.Crates) Console.WriteLine($"Crates here: {shown = game.Crates}");
}
