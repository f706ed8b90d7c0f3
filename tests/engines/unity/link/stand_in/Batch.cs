using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

namespace StandIn
{
    /// <summary>Unity as a program with no window. Its messages and exit codes are those that the cited sources give.</summary>
    static class Batch
    {
        const string LockFile = "Temp/UnityLockfile", InstanceFile = "Library/EditorInstance.json";

        static string[] Arguments => Environment.GetCommandLineArgs();

        public static bool IsOn => Arguments.Contains("-batchmode");

        static string Argument(string name) => Arguments.SkipWhile(each => each != name).Skip(1).FirstOrDefault();

        public static void Log(string text)
        {
            if (IsOn) File.AppendAllText(Argument("-logFile"), text + "\n");
        }

        /// <summary>A test sets STAND_IN_FAULT to have it go wrong.</summary>
        public static void Start()
        {
            var fault = Environment.GetEnvironmentVariable("STAND_IN_FAULT");
            Environment.CurrentDirectory = Argument("-projectPath");
            Log("COMMAND LINE ARGUMENTS:\n" + string.Join("\n", Arguments));
            // Users' reports give 198. game-ci/docker#64 has the same failure with 0.
            if (fault == "licence" || fault == "licence with 0") Abort("No valid Unity Editor license found. Please activate your license.", fault == "licence" ? 198 : 0);
            if (fault == "locked") Abort("Aborting batchmode due to fatal error:\nMultiple Unity instances cannot open the same project.", 1);
            Directory.CreateDirectory("Temp");
            Directory.CreateDirectory("Library");
            File.WriteAllText(LockFile, "");
            File.WriteAllText(InstanceFile, $"{{\"process_id\": {Process.GetCurrentProcess().Id}}}");
            // It stands for the import workers and shader compilers, which can outlive a crash.
            File.WriteAllText("Library/worker", Process.Start("sleep", "600").Id.ToString());
            if (fault == "hang") Thread.Sleep(Timeout.Infinite);
            // Batch mode has no Safe Mode: a team's notes on 6000.6 give these lines and the code 1.
            var errors = Scripts.Compile();
            foreach (var each in errors) Log(each.message);
            if (errors.Length == 0) return;
            Log("Aborting batchmode due to failure:\nScripts have compiler errors.");
            End(1);
        }

        public static void End(int code)
        {
            // The same notes: a batch run leaves the list of last scenes empty.
            File.WriteAllText("Library/LastSceneManagerSetup.txt", "sceneSetups: []\n");
            File.Delete(LockFile);
            File.Delete(InstanceFile);
            _exit(code);
        }

        // Mono's own way out can wait for ever for a thread that is in a socket call.
        [System.Runtime.InteropServices.DllImport("libc")]
        static extern void _exit(int code);

        static void Abort(string message, int code)
        {
            Log(message);
            Environment.Exit(code);
        }
    }
}
