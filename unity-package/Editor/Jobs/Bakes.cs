using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    sealed class LightingBake : IJobKind
    {
        // Unity may say that it has stopped a little before it says that it has succeeded.
        const double SecondsToReport = 2;

        bool isComplete;
        double lastSeen;

        public void Begin(Map job)
        {
            isComplete = false;
            lastSeen = EditorApplication.timeSinceStartup;
            Lightmapping.bakeCompleted -= Complete;
            Lightmapping.bakeCompleted += Complete;
            if (!Lightmapping.BakeAsync()) throw new Refusal("Unity did not start the bake. read_console says why.");
        }

        void Complete() => isComplete = true;

        public void Watch(Map job)
        {
            if (Lightmapping.isRunning)
            {
                lastSeen = EditorApplication.timeSinceStartup;
                job["progress"] = Lightmapping.buildProgress;
                Jobs.Store();
            }
            else if (isComplete) Jobs.End("done", new Map { ["lightmaps"] = LightmapSettings.lightmaps.Length });
            else if (EditorApplication.timeSinceStartup - lastSeen > SecondsToReport)
                throw new Refusal("The bake stopped before its end. read_console says why.");
        }

        public void Cancel() => Lightmapping.Cancel();
    }

    /// <summary>Presses Bake on the open scenes' NavMeshSurfaces. By name, since the package may not be there.</summary>
    sealed class NavMeshBake : IJobKind
    {
        const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.FlattenHierarchy;

        static Object[] Surfaces() =>
            Hierarchy.InScenes<Behaviour>()
                .Where(each => each != null && each.GetType().FullName == "Unity.AI.Navigation.NavMeshSurface" && each.isActiveAndEnabled)
                .Cast<Object>().ToArray();

        static object Manager(string method, object argument)
        {
            var type = TypeCache.GetTypesDerivedFrom<ScriptableObject>().FirstOrDefault(each => each.FullName == "Unity.AI.Navigation.Editor.NavMeshAssetManager");
            if (type?.GetMethod(method, Any) == null) throw new Refusal("This version of the AI Navigation package bakes in a way that Scenewright does not know.");
            return type.GetMethod(method, Any).Invoke(type.GetProperty("instance", Any).GetValue(null), new[] { argument });
        }

        public void Begin(Map job)
        {
            if (Surfaces().Length == 0)
                throw new Refusal("No open scene has an active NavMeshSurface. Add one with add_component; it needs the package com.unity.ai.navigation.");
            Manager("StartBakingSurfaces", Surfaces());
        }

        public void Watch(Map job)
        {
            var surfaces = Surfaces();
            if (surfaces.Any(each => (bool)Manager("IsSurfaceBaking", each))) return;
            var baked = surfaces.Select(each => new Map
            {
                ["object"] = each.name,
                ["data"] = AssetDatabase.GetAssetPath((Object)each.GetType().GetProperty("navMeshData").GetValue(each)),
            });
            Jobs.End("done", new Map { ["surfaces"] = baked.ToList() });
        }

        public void Cancel() { }
    }
}
