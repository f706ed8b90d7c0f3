using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using UnityEditor;
using UnityEditor.Compilation;

namespace Scenewright
{
    /// <summary>Finds and runs the project's [McpTool] methods. Scenewright makes their schemas and checks their arguments.</summary>
    static class ProjectTools
    {
        const double SecondsToReturn = 5, SecondsToCollect = 60;

        /// <summary>What follows an `await` waits here for the caller's next request, and so runs in the call's undo group.</summary>
        sealed class Continuations : SynchronizationContext
        {
            public readonly ConcurrentQueue<Action> Waiting = new ConcurrentQueue<Action>();

            public override void Post(SendOrPostCallback callback, object state) => Waiting.Enqueue(() => callback(state));
            public override SynchronizationContext CreateCopy() => this;
        }

        static readonly Continuations Context = new Continuations();
        static readonly Dictionary<string, Task> Pending = new Dictionary<string, Task>();
        static double lastResumed = double.MinValue;

        public static bool IsBusy => Pending.Values.Any(each => !each.IsCompleted);

        static IEnumerable<MethodInfo> Methods() =>
            TypeCache.GetMethodsWithAttribute<McpTool>().Concat(TypeCache.GetMethodsWithAttribute<McpTool.ReadOnly>()).Distinct().OrderBy(IdOf, StringComparer.Ordinal);

        static string IdOf(MethodInfo method) => $"{method.DeclaringType.AssemblyQualifiedName} {method}";

        public static object List(Map request)
        {
            var records = new Map();
            var tools = Methods().Select(method => Describe(method, records)).ToList();
            var used = tools.Concat(records.Values.Cast<Map>()).Select(each => each.Text("assembly")).ToList();
            // A compiled assembly has no comments, so Scenewright reads those in its sources.
            var assemblies = tools.Count == 0 ? new UnityEditor.Compilation.Assembly[0] : CompilationPipeline.GetAssemblies();
            var sources = assemblies.Where(each => used.Contains(each.name)).SelectMany(each => each.sourceFiles).Select(each => Path.GetFullPath(each));
            return new Map { ["tools"] = tools, ["records"] = records, ["sources"] = sources.ToList() };
        }

        static Map Describe(MethodInfo method, Map records)
        {
            var mark = method.GetCustomAttributes<McpTool>().First();
            var toolset = method.DeclaringType.GetCustomAttribute<McpToolset>();
            var returns = typeof(Task).IsAssignableFrom(method.ReturnType) ? method.ReturnType.GetGenericArguments().FirstOrDefault() : method.ReturnType;
            return new Map
            {
                ["id"] = IdOf(method),
                ["name"] = mark.Name,
                ["readOnly"] = mark is McpTool.ReadOnly,
                ["method"] = method.Name,
                ["in"] = method.DeclaringType.ToString(),
                ["assembly"] = method.DeclaringType.Assembly.GetName().Name,
                ["toolset"] = new[] { toolset?.Name, toolset?.Description },
                ["static"] = method.IsStatic,
                ["generic"] = method.ContainsGenericParameters,
                ["unawaitable"] = method.ReturnType.GetMethod("GetAwaiter") != null ? !typeof(Task).IsAssignableFrom(method.ReturnType)
                    : method.CustomAttributes.Any(each => each.AttributeType.Name == "AsyncStateMachineAttribute"),
                ["returns"] = returns == null || returns == typeof(McpResult) ? null : ToolTypes.Describe(returns, records),
                ["parameters"] = method.GetParameters().Select(each => new Map
                {
                    ["name"] = each.Name,
                    ["type"] = ToolTypes.Describe(each.ParameterType, records),
                    ["optional"] = each.HasDefaultValue || each.IsDefined(typeof(ParamArrayAttribute)),
                    ["default"] = each.HasDefaultValue ? Tagged.Result(each.DefaultValue) : null,
                }).ToList(),
            };
        }

        /// <summary>Answers with a `value`, or with nothing while the tool's Task has not ended.</summary>
        public static object Call(Map request)
        {
            var method = Methods().FirstOrDefault(each => IdOf(each) == request.Text("id"));
            if (method == null || method.GetCustomAttributes<McpTool>().First() is McpTool.ReadOnly == request.Has("group"))
                throw new Refusal("The tool has just changed in Unity, and was not run. Call it again.", "conflict");
            var sent = (Map)request["arguments"];
            var arguments = method.GetParameters().Select(each =>
                sent.ContainsKey(each.Name) ? ToolTypes.Make(each.ParameterType, sent[each.Name])
                : each.HasDefaultValue ? each.DefaultValue : ToolTypes.Make(each.ParameterType, new List<object>())).ToArray();
            object returned = null;
            InContext(() => returned = method.Invoke(null, arguments));
            if (!(returned is Task)) return new Map { ["value"] = Tagged.Result(returned) };
            Pending[request.Text("call")] = (Task)returned;
            return Resume(request);
        }

        public static object Resume(Map request)
        {
            if (!Pending.TryGetValue(request.Text("call"), out var task))
                throw new Refusal("Unity reloaded its scripts while the tool was waiting, which ended it.", "conflict");
            RunWaiting();
            lastResumed = EditorApplication.timeSinceStartup;
            if (!task.IsCompleted) return new Map();
            Pending.Remove(request.Text("call"));
            InContext(task.GetAwaiter().GetResult);
            var result = task.GetType().GetProperty("Result");
            // A Task with no result is, inside, a Task of a type that stands for none.
            return new Map { ["value"] = result == null || result.PropertyType.Name == "VoidTaskResult" ? null : Tagged.Result(result.GetValue(task)) };
        }

        /// <summary>A tool that nobody waits for any more still runs to its end, and is then forgotten.</summary>
        public static void Advance()
        {
            var unasked = EditorApplication.timeSinceStartup - lastResumed;
            if (unasked < SecondsToReturn && Pending.Count > 0) return;
            RunWaiting();
            // A caller outwaits a busy editor for a while, and still wants its result then.
            if (unasked < SecondsToCollect || Pending.Count == 0) return;
            foreach (var call in Pending.Keys.Where(each => Pending[each].IsCompleted).ToList()) Pending.Remove(call);
        }

        static void RunWaiting()
        {
            for (var left = Context.Waiting.Count; left > 0 && Context.Waiting.TryDequeue(out var next); left--) InContext(next);
        }

        static void InContext(Action action)
        {
            var unitys = SynchronizationContext.Current;
            SynchronizationContext.SetSynchronizationContext(Context);
            try { action(); }
            catch (Exception error)
            {
                var cause = error is TargetInvocationException ? error.InnerException : error;
                throw new Refusal(Json.Write(new[] { cause.GetType().Name, cause.Message, cause.StackTrace }), "thrown");
            }
            finally { SynchronizationContext.SetSynchronizationContext(unitys); }
        }
    }
}
