using System;
using System.Linq;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    /// <summary>The C# half of a test in CSharpSdkTest.java, whose Java worker holds the key at the start and wants it back at the end.</summary>
    internal sealed class Takeover : MeshFixture
    {
        internal static void Play(string key)
        {
            using var game = new Takeover();
            game.Await(game.PlayAsync(key));
            game.ExpectNoErrors();
        }

        private async Task PlayAsync(string key)
        {
            Question<Item, int> give = MessageType.Question<Item, int>("give");
            Worker mesh = Join(World.Options(EntityType.ByKey<Sample>("sample").Answer(give, (sample, item, tx) =>
            {
                sample.Bag.Add(item);
                return sample.Bag.Count;
            })));
            mesh.Edited += (entity, edit) => ((Sample)entity).Motto = $"{edit.Fields.Single()} is {((Sample)entity).Gold}";
            Sample sample = await mesh.ClaimAsync<Sample>(key);
            VectorsTest.CheckIsFilled(sample);
            (sample.Race, sample.Perks, sample.Rank) = (Race.Greenskin, Perks.NightEyes, 3);
            Console.WriteLine("taken over");
            await Until(() => !mesh.Holds(sample));
        }
    }
}
