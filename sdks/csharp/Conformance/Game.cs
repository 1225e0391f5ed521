namespace Meshkeep.Conformance
{
    internal class Owner
    {
        [Persist("gold")]
        public long Gold { get; set; }
    }

    internal sealed class Purse : Owner
    {
        [Persist("note", HandoverOnly = true)]
        public string Note { get; set; } = "";
    }

    internal sealed class Wagon : Owner
    {
    }

    internal sealed class Hero : Owner
    {
    }

    internal sealed class Pay
    {
        public long Amount { get; set; }
    }

    internal sealed class Balance
    {
    }

    /// <summary>The types and messages of docs/sdk-conformance.md.</summary>
    internal static class Game
    {
        internal static readonly MessageType<Pay> Pay = MessageType.Of<Pay>("pay");
        internal static readonly Question<Balance, long> Balance = MessageType.Question<Balance, long>("balance");

        internal static WorkerOptions Options(string id) => new()
        {
            Id = id,
            Types =
            {
                EntityType.InWorld<Purse>("purse"),
                EntityType.InWorld<Wagon>("wagon").Carrier(),
                EntityType.ByKey<Hero>("hero")
                    .On(Pay, (hero, pay, tx) =>
                    {
                        hero.Gold += pay.Amount;
                        if (pay.Amount == 13) tx.Refuse("13 is unlucky");
                    })
                    .OnReturned(Pay, (hero, pay, tx) => hero.Gold += pay.Amount)
                    .Answer(Balance, (hero, question, tx) => hero.Gold),
            },
        };
    }
}
