// Entities.cs
using Meshkeep;

record Item(string Name, int Count);

class Crate
{
    [Persist] public int Gold;
}

class Player
{
    [Persist] public int Gold { get; set; }
    [Persist] public List<Item> Bag { get; } = [];
}
