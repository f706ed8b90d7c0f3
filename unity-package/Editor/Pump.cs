using System;
using System.Reflection;
using System.Threading;
using UnityEditor;

namespace Scenewright
{
    /// <summary>Makes an editor in the background tick, which by itself it hardly does.</summary>
    static class Pump
    {
        const int FrameMilliseconds = 16;

        static readonly MethodInfo SignalTick = typeof(EditorApplication).GetMethod(
            "SignalTick", BindingFlags.Static | BindingFlags.NonPublic, null, Type.EmptyTypes, null);
        static Timer timer;

        /// <summary>From any thread.</summary>
        public static void Wake() => SignalTick?.Invoke(null, null);

        public static void Run(bool isWanted)
        {
            if (isWanted == (timer != null)) return;
            timer?.Dispose();
            timer = isWanted ? new Timer(_ => Wake(), null, 0, FrameMilliseconds) : null;
        }
    }
}
