// A tool of each sort that the manual of C# tools describes.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using Scenewright;
using UnityEditor;
using UnityEngine;

namespace Garage
{
    public enum Gear { Reverse, Neutral, Drive }
    [Flags] public enum Lamps { None = 0, Front = 1, Rear = 2 }

    /// <summary>One stop on a route.</summary>
    public class Waypoint
    {
        /// <summary>Where to stand.</summary>
        [McpRequired] public Vector3 Position { get; set; }

        /// <summary>Seconds before moving on.</summary>
        public float Wait = 1.5f;

        [JsonProperty("tag")] public string Label { get; set; }
        [JsonIgnore] public int Secret { get; set; }
        public Waypoint Next { get; set; }
    }

    /// <summary>A car as it is now.</summary>
    public class CarInfo
    {
        public Guid Id { get; set; }

        /// <summary>What it is called.</summary>
        public string Name { get; set; }

        public float Speed { get; set; }
        public float TopSpeed => float.NaN;
        public string Driver { get; set; }
        public List<Transform> Wheels { get; set; }
    }

    [McpToolset("car", "Everything about the cars in the scene")]
    public static class CarTools
    {
        /// <summary>
        /// Find cars by name. Returns each car's id, for <c>get_car</c>.
        /// </summary>
        /// <param name="query">A part of the name, in any case.</param>
        /// <param name="limit">How many to return.</param>
        [McpTool("find_cars")]
        public static object FindCars(string query = "", int limit = 20)
        {
            var cars = UnityEngine.Object.FindObjectsOfType<GameObject>().Where(each => each.name.ToLower().Contains(query.ToLower())).ToList();
            return new { Total = cars.Count, Cars = cars.Take(limit) };
        }

        [McpTool.ReadOnly("get_car")]
        public static CarInfo GetCar(GameObject car) => new CarInfo { Name = car.name, Speed = 0.1f, Wheels = new List<Transform> { car.transform, null } };

        [McpTool("set_patrol")]
        public static object SetPatrol(string id, Waypoint[] waypoints) => waypoints;

        [McpTool.ReadOnly]
        static object EchoEverything(
            bool flag, byte small, ulong huge, double exact, decimal price, Gear gear, Lamps lamps, Vector2Int cell, Quaternion turn, Color paint, Guid id,
            DateTime when, TimeSpan span, char letter, List<int> numbers, Dictionary<string, float> weights, JObject raw, object anything, Material material,
            Rigidbody body, int? maybe = null, Gear usual = Gear.Drive, Vector3 origin = default(Vector3), params string[] rest) =>
            new { flag, small, huge, exact, price, gear, lamps, cell, turn, paint, id, when, span, letter, numbers, weights, raw, anything, material, body, maybe, usual, origin, rest };

        [McpTool]
        public static async Task<string> Drive(Transform car, float distance, bool crash = false)
        {
            for (var step = 0; step < 2; step++)
            {
                Undo.RecordObject(car, "Drive");
                car.localPosition = new Vector3(car.localPosition.x + distance / 2, 0, 0);
                await Task.Delay(30);
            }
            if (crash) throw new Exception($"'{car.name}' has crashed. Find another with find_cars.");
            return "Arrived.";
        }

        [McpTool] public static async Task Wash() => await Task.Yield();
        [McpTool.ReadOnly] public static void Honk() { }
        [McpTool.ReadOnly] public static int Stall(string text = null) => text.Length;

        [McpTool.ReadOnly]
        public static Texture2D Snapshot()
        {
            var picture = new Texture2D(2, 2, TextureFormat.RGB24, false);
            picture.SetPixel(0, 0, new Color(1, 0, 0, 1));
            return picture;
        }

        [McpTool.ReadOnly] public static McpResult Brochure() => McpResult.Image(Snapshot()).WithText("A red corner.");

        [McpTool.ReadOnly]
        public static Waypoint Loop()
        {
            var waypoint = new Waypoint();
            return waypoint.Next = waypoint;
        }
    }

    /// <summary>What goes wrong.</summary>
    public class FaultyTools
    {
        [McpTool("twice")] public static void First() { }
        [McpTool("Twice")] public static void Second() { }
        [McpTool] public static void TakesAction(Action callback) { }
        [McpTool] public void NotStatic() { }
        [McpTool] public static async void FireAndForget() => await Task.Yield();
        [McpTool] public static string RunScript(string code) => code;
    }
}
