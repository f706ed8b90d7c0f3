using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.SceneManagement;

namespace Scenewright
{
    /// <summary>Keeps an unfinished or reverted call from leaving a trace: a save in Prefab Mode, or a mark of change.</summary>
    static class Traces
    {
        const string CleanKey = "Scenewright.Clean", HeldKey = "Scenewright.HoldsAutoSave";
        const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

        static readonly FieldInfo AutoSaveIsOff = typeof(PrefabStage).GetField("m_TemporarilyDisableAutoSave", Hidden);
        static readonly MethodInfo ClearDirtiness = typeof(EditorSceneManager).GetMethod("ClearSceneDirtiness", Hidden);

        static PrefabStage Stage => PrefabStageUtility.GetCurrentPrefabStage();

        public static void Begin(bool isDryRun)
        {
            if (Stage != null && AutoSaveIsOff == null && isDryRun)
                throw new Refusal("This version of Unity could save a dry run in Prefab Mode. Leave Prefab Mode first.");
            SessionState.SetString(CleanKey, string.Join("\n", Hierarchy.Scenes().Where(each => !each.isDirty).Select(Hierarchy.PathOf)));
            if (Stage == null || AutoSaveIsOff == null || (bool)AutoSaveIsOff.GetValue(Stage)) return;
            AutoSaveIsOff.SetValue(Stage, true);
            SessionState.SetBool(HeldKey, true);
        }

        /// <summary>Once all of the call has been taken back.</summary>
        public static void MarkClean()
        {
            var clean = SessionState.GetString(CleanKey, "").Split('\n');
            foreach (var scene in Hierarchy.Scenes().Where(each => each.isDirty && clean.Contains(Hierarchy.PathOf(each))).ToList())
                if (Hierarchy.IsStage(scene)) Stage.ClearDirtiness();
                else ClearDirtiness?.Invoke(null, new object[] { scene });
        }

        public static void End()
        {
            if (Stage != null && SessionState.GetBool(HeldKey, false)) AutoSaveIsOff.SetValue(Stage, false);
            SessionState.SetBool(HeldKey, false);
        }
    }
}
