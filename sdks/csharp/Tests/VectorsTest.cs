using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text.RegularExpressions;
using Meshkeep.Protocol;
using Meshkeep.Queries;
using Meshkeep.State;

namespace Meshkeep.Tests
{
    /// <summary>StateVectorsTest.java checks Java against the same file.</summary>
    internal sealed class VectorsTest
    {
        private static readonly FieldSet Fields = EntityType.ByKey<Sample>("sample").Definition.State;

        public void ASampleHasJavasNamesShapesAndBytes()
        {
            Check.Items(string.Join(", ", Vectors("entries").Select(entry => entry["name"])), Fields.Fields.Select(field => field.Name));
            foreach ((Dictionary<string, object?> entry, Field field) in Vectors("entries").Zip(Fields.Fields, (entry, field) => (entry, field)))
                Check.Equal($"{field.Name} {Spell(ShapeOf(entry["shape"]))}", $"{field.Name} {Spell(field.Shape)}");
            CheckIsFilled(Sample.Filled());
        }

        public void JavasBytesLoadAsTheyWereSaved()
        {
            var sample = new Sample();
            Fields.Load(sample, Vectors("entries").Select(entry => (ReadOnlyMemory<byte>)BytesOf(entry["bytes"])).ToList());
            CheckIsFilled(sample);
        }

        public void ValuesAreConvertedOrRefusedAsInJava()
        {
            foreach (Dictionary<string, object?> vector in Vectors("conversions"))
            {
                var raw = new PlainCodec<string>(ShapeOf(vector["to"]), (_, _) => { }, reader => HexOf(reader.ReadRaw(reader.Remaining)));
                string Read() => Conversions.Read(ShapeOf(vector["from"]), BytesOf(vector["bytes"]), raw);
                if (vector.TryGetValue("refused", out object? why)) Check.Throws<StateException>((string)why!, () => Read());
                else Check.Equal($"{vector["case"]}: {vector["gives"]}", $"{vector["case"]}: {Read()}");
            }
        }

        public void ChunksHaveJavasIds()
        {
            foreach (Dictionary<string, object?> vector in Vectors("chunks"))
            {
                int[] at = ((List<object?>)vector["at"]!).Select(axis => (int)(long)axis!).ToArray();
                var grid = ChunkGrid.Volumetric((string)vector["scope"]!, 64);
                Area chunk = grid.ChunkAt(new Vector3(at[0], at[1], at[2]));
                Check.Equal($"{vector["id"]} {vector["part"]}", $"{chunk.Id} {chunk.Part}");
                Check.Equal(chunk.Part, grid.CoordOf(chunk.Id, chunk.Part)?.Part);
                Check.Equal(chunk.Part, grid.FindNear(chunk.Id, grid.CoordOf(chunk.Centre + new Vector3(64)), 1)?.Part);
                Check.Equal((27, chunk), (grid.Around(chunk.Centre, 1).Count, grid.Around(chunk.Centre, 1)[0]));
            }
        }

        internal static void CheckIsFilled(Sample sample)
        {
            foreach ((Dictionary<string, object?> entry, ReadOnlyMemory<byte> value) in Vectors("entries").Zip(Fields.Encode(sample).Split(), (entry, value) => (entry, value)))
                Check.Equal($"{entry["name"]} {entry["bytes"]}", $"{entry["name"]} {HexOf(value)}");
        }

        private static List<Dictionary<string, object?>> Vectors(string section)
        {
            using var file = new StreamReader(typeof(VectorsTest).Assembly.GetManifestResourceStream("state-vectors.json"));
            return ((List<object?>)((Dictionary<string, object?>)Json.Parse(file.ReadToEnd())!)[section]!).Cast<Dictionary<string, object?>>().ToList();
        }

        private static Shape ShapeOf(object? json) => json is List<object?> shape
            ? Shapes.Of(ShapeOf(shape[0]).Kind, ((List<object?>)shape[1]!).Cast<string>(), shape.Skip(2).Select(ShapeOf).ToArray())
            : Shapes.Of(Enum.Parse<ShapeKind>(((string)json!).Replace("_", "", StringComparison.Ordinal), true));

        private static string Spell(Shape shape) => $"{shape.Kind}[{string.Join(",", shape.Names)}]<{string.Join(",", shape.Parts.Select(Spell))}>";

        private static byte[] BytesOf(object? hex) => Regex.Matches((string)hex!, "..").Select(pair => System.Convert.ToByte(pair.Value, 16)).ToArray();

        private static string HexOf(ReadOnlyMemory<byte> bytes) => string.Concat(bytes.ToArray().Select(each => $"{each:x2}"));
    }
}
