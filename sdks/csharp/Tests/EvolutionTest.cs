using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    /// <summary>Later builds of one type.</summary>
    internal sealed class EvolutionTest : MeshFixture
    {
        private readonly string type = Unique("hero");

        public EvolutionTest()
        {
            Worker first = Join(World.Options(EntityType.ByKey<Hero>(type)));
            Await(first.SaveNowAsync(Await(first.ClaimAsync(type, new Hero { Coins = 5, Title = 2, Race = Race.DarkElf }))));
            first.Dispose();
        }

        private enum Folk
        {
            Dwarf,
            Orc,
            Human,
            DarkElf,
        }

        public async Task ARenamedClassAWiderNumberAndANewConstantJustWork()
        {
            Champion loaded = await Join(World.Options(EntityType.ByKey<Champion>(type))).ClaimAsync<Champion>(type);
            Check.Equal((5L, Folk.DarkElf, "new"), (loaded.Coins, loaded.Race, loaded.Motto));
        }

        public async Task ARenamedMemberIsRefusedUntilItIsDeclared()
        {
            MeshException refusal = Check.Throws<MeshException>("Hero.coins", () => Join(World.Options(EntityType.ByKey<Renamed>(type))));
            Check.Equal(MeshError.Unreadable, refusal.Kind);
            Check.Equal(5, (await Join(World.Options(EntityType.ByKey<Renamed>(type).Renamed("Coins", "Gold"))).ClaimAsync<Renamed>(type)).Gold);
        }

        public async Task AnUpgradeAndItsDowngradeLetTwoBuildsShareAPlayer()
        {
            EntityType<Titled> second = EntityType.ByKey<Titled>(type).Version(2)
                .Upgrade(1, old => old.Convert<long, string>("Title", stars => new string('*', (int)stars)))
                .Downgrade(1, state => state.Convert<string, int>("Title", stars => stars.Length));
            Worker older = Join(World.Options(EntityType.ByKey<Hero>(type)));
            Titled upgraded = await Join(World.Options(second)).ClaimAsync<Titled>(type);
            Check.Equal("**", upgraded.Title);
            upgraded.Title = "***";
            Hero back = await older.ClaimAsync<Hero>(type);
            Check.Equal((3, 5), (back.Title, back.Coins));
        }

        private sealed class Hero
        {
            [Persist] public int Coins;
            [Persist] public int Title;
            [Persist] public Race Race = Race.Human;
        }

        private sealed class Champion
        {
            [Persist] public long Coins { get; set; }

            [Persist] public int Title { get; set; }

            [Persist] public Folk Race { get; set; }

            [Persist] public string Motto { get; set; } = "new";
        }

        private sealed class Renamed
        {
            [Persist] public int Gold;
            [Persist] public int Title;
        }

        private sealed class Titled
        {
            [Persist] public string Title = "";
        }
    }
}
