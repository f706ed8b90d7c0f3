using UnityEditor;
using UnityEngine;

namespace Scenewright
{
    sealed class LinkWindow : EditorWindow
    {
        [MenuItem("Window/Scenewright")]
        static void Open() => GetWindow<LinkWindow>("Scenewright");

        string server;

        void OnInspectorUpdate()
        {
            server = Server.Status;
            Repaint();
        }

        void OnGUI()
        {
            var listener = Link.Listener;
            if (Link.Fault != null) EditorGUILayout.HelpBox($"The link could not start: {Link.Fault}", MessageType.Error);
            else if (listener == null) EditorGUILayout.LabelField("Link", "Not listening");
            else
            {
                EditorGUILayout.LabelField("Link", $"Listening on 127.0.0.1:{listener.Port}");
                EditorGUILayout.LabelField("Connections", listener.Connections.ToString());
            }
            EditorGUILayout.HelpBox(server ?? "Unity has started no server.", MessageType.Info);
            if (!Server.IsRecorded)
                EditorGUILayout.HelpBox("Run `scenewright link` in this project to start the server and open its page from here.", MessageType.Info);
            else if (GUILayout.Button("Open the web page"))
                Server.OpenPage();
        }
    }
}
