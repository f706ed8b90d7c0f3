using System.Threading.Tasks;
using Scenewright;
using UnityEditor;
using UnityEngine;

static class ScenewrightProbeTools
{
    /// <summary>Moves an object in two steps, with a wait between them.</summary>
    [McpTool]
    static async Task<GameObject> SelfTestMove(GameObject target, Vector3 to)
    {
        Undo.RecordObject(target.transform, "Move");
        target.transform.localPosition = new Vector3(9, 9, 9);
        await Task.Delay(50);
        Undo.RecordObject(target.transform, "Move");
        target.transform.localPosition = to;
        return target;
    }

    /// <summary>Tells the project's Run In Background setting.</summary>
    [McpTool.ReadOnly]
    static bool SelfTestBackground() => Application.runInBackground;
}
