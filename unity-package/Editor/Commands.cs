using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;

namespace Scenewright
{
    /// <summary>What a person would do with a click. None of it may raise a dialog, which would block the editor.</summary>
    static class Commands
    {
        static bool isReloadRequested;

        public static bool AwaitsReload => isReloadRequested || (EditorApplication.isCompiling && !EditorApplication.isPlaying);

        public static object Select(Map request)
        {
            Selection.objects = request.Items("objects").Select(Objects.OrNull).Where(each => each != null).ToArray();
            return null;
        }

        /// <summary>`how` is `alone`, `beside`, `stage` for Prefab Mode, or `instead` or `close`, which drop unsaved changes.</summary>
        public static object Open(Map request)
        {
            var how = request.Text("how");
            if (EditorApplication.isPlaying) throw new Refusal("Unity is playing.");
            if (how == "alone" && Hierarchy.Scenes().Any(each => each.isDirty)) throw new Refusal("Unity has unsaved changes.");
            if (how == "stage") PrefabStageUtility.OpenPrefab(request.Text("scene"));
            else if (how == "close" && Hierarchy.IsStage(Hierarchy.Named(request.Text("scene"))))
            {
                PrefabStageUtility.GetCurrentPrefabStage().ClearDirtiness();
                StageUtility.GoToMainStage();
            }
            else if (how == "close") EditorSceneManager.CloseScene(Hierarchy.Named(request.Text("scene")), true);
            else EditorSceneManager.OpenScene(request.Text("scene"), how == "beside" ? OpenSceneMode.Additive : OpenSceneMode.Single);
            return null;
        }

        public static object Save(Map request)
        {
            var scene = Hierarchy.Named(request.Text("scene"));
            var file = new FileInfo(Path.Combine(Descriptor.Project, Hierarchy.PathOf(scene)));
            bool isSaved;
            if (EditorApplication.isPlaying) throw new Refusal("Unity cannot save while it is playing. Call play_stop first.");
            if (file.Exists && file.IsReadOnly) throw new Refusal("Its file is read-only. Check it out first.");
            if (Hierarchy.IsStage(scene))
            {
                var stage = PrefabStageUtility.GetCurrentPrefabStage();
                PrefabUtility.SaveAsPrefabAsset(stage.prefabContentsRoot, stage.assetPath, out isSaved);
                if (isSaved) stage.ClearDirtiness();
            }
            else if (string.IsNullOrEmpty(scene.path)) throw new Refusal("The scene has no file yet. A person gives it one with File > Save As.");
            else isSaved = EditorSceneManager.SaveScene(scene);
            if (!isSaved) throw new Refusal("Unity did not save it. read_console says why.");
            return null;
        }

        /// <summary>Those of some assets that have changes which are not on disk.</summary>
        public static object Unsaved(Map request) =>
            request.Items("paths").Cast<string>()
                .Where(path => AssetDatabase.IsMainAssetAtPathLoaded(path) && EditorUtility.IsDirty(AssetDatabase.LoadMainAssetAtPath(path)))
                .ToList();

        public static object Import(Map request)
        {
            var paths = request.Items("paths").Cast<string>().ToList();
            // Refresh also compiles scripts that have changed, so it is kept for what only it notices.
            var areKnown = paths.Count > 0 && paths.All(path =>
                path.StartsWith("Assets/", System.StringComparison.Ordinal)
                && File.Exists(Path.Combine(Descriptor.Project, path)) && AssetDatabase.AssetPathToGUID(path) != "");
            if (areKnown) paths.ForEach(path => AssetDatabase.ImportAsset(path));
            else AssetDatabase.Refresh();
            return null;
        }

        public static object Menu(Map request) => EditorApplication.ExecuteMenuItem(request.Text("path"));

        public static object Reload(Map request)
        {
            isReloadRequested = true;
            EditorUtility.RequestScriptReload();
            return null;
        }
    }
}
