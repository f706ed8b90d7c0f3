using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using System.Threading;

namespace Scenewright
{
    /// <summary>The socket, with a thread for each connection. It touches nothing of Unity's.</summary>
    sealed class Listener
    {
        public const int Protocol = 2;
        const int LongestHello = 8 << 10, LongestRequest = 32 << 20, HelloMilliseconds = 5000, MostConnections = 64;

        public readonly string Token = Random();
        readonly TcpListener socket = new TcpListener(IPAddress.Loopback, 0);
        readonly HashSet<TcpClient> clients = new HashSet<TcpClient>();
        readonly string project;
        readonly Func<TcpClient, Map, string> answer;
        bool isClosed;

        public Listener(string project, Func<TcpClient, Map, string> answer)
        {
            this.project = project;
            this.answer = answer;
            socket.Start();
            // On Windows a program that Unity starts would inherit the socket, and keep it open after Unity.
            if (Path.DirectorySeparatorChar == '\\') SetHandleInformation(socket.Server.Handle, 1, 0);
            Port = ((IPEndPoint)socket.LocalEndpoint).Port;
            Start(Accept);
        }

        [DllImport("kernel32.dll")]
        static extern bool SetHandleInformation(IntPtr handle, uint mask, uint flags);

        public int Port { get; }

        public int Connections
        {
            get { lock (clients) return clients.Count; }
        }

        public bool IsConnected(TcpClient client)
        {
            lock (clients) return clients.Contains(client);
        }

        /// <summary>At once, because a reload does not wait.</summary>
        public void Close()
        {
            lock (clients)
            {
                isClosed = true;
                socket.Stop();
                foreach (var client in clients) client.Close();
            }
        }

        public static string Error(string kind, string message) => Json.Write(new Map { ["error"] = kind, ["message"] = message });

        static void Start(Action work)
        {
            new Thread(() =>
            {
                try { work(); }
                catch (Exception error) when (IsClosing(error) || error is NullReferenceException)
                {
                    // The other side has gone, or Close was called. A TcpClient that is closed has a null socket.
                }
            }) { IsBackground = true, Name = "Scenewright" }.Start();
        }

        static bool IsClosing(Exception error) =>
            error is IOException || error is SocketException || error is InvalidOperationException || error is ThreadAbortException;

        void Accept()
        {
            while (true)
            {
                var client = socket.AcceptTcpClient();
                lock (clients)
                {
                    if (isClosed || clients.Count >= MostConnections) client.Close();
                    else if (clients.Add(client)) Start(() => Serve(client));
                }
            }
        }

        void Serve(TcpClient client)
        {
            Stream stream = null;
            try
            {
                client.NoDelay = true;
                client.ReceiveTimeout = HelloMilliseconds;
                stream = client.GetStream();
                if (!Greet(stream)) return;
                client.ReceiveTimeout = 0;
                while (true) Send(stream, answer(client, Receive(stream, LongestRequest)));
            }
            catch (Exception error) when (stream != null && !IsClosing(error))
            {
                Send(stream, Error("malformed", error.Message));
            }
            finally
            {
                lock (clients) clients.Remove(client);
                client.Close();
            }
        }

        // Each side proves that it knows the token, and neither sends it: another program may own a stale port.
        bool Greet(Stream stream)
        {
            var nonce = Random();
            Send(stream, Json.Write(new Map { ["protocol"] = Protocol, ["nonce"] = nonce }));
            var hello = Receive(stream, LongestHello);
            string refusal = null;
            if (hello.Text("proof") != Proof("client", nonce)) refusal = Error("token", "The token is wrong.");
            else if (hello.Text("project") != project) refusal = Error("project", project);
            Send(stream, refusal ?? Json.Write(new Map { ["ok"] = Proof("editor", hello.Text("nonce")) }));
            return refusal == null;
        }

        string Proof(string side, string nonce)
        {
            using (var hmac = new HMACSHA256(Encoding.ASCII.GetBytes(Token)))
                return Hex(hmac.ComputeHash(Encoding.UTF8.GetBytes(side + nonce)));
        }

        static string Random()
        {
            var bytes = new byte[32];
            using (var source = RandomNumberGenerator.Create()) source.GetBytes(bytes);
            return Hex(bytes);
        }

        static string Hex(byte[] bytes) => string.Concat(bytes.Select(each => each.ToString("x2")));

        static Map Receive(Stream stream, int longest)
        {
            var length = IPAddress.NetworkToHostOrder(BitConverter.ToInt32(Read(stream, 4), 0));
            if (length < 0 || length > longest) throw new FormatException($"A message may have at most {longest} bytes.");
            var message = Json.Parse(Encoding.UTF8.GetString(Read(stream, length))) as Map;
            if (message == null) throw new FormatException("A message must be a JSON object.");
            return message;
        }

        static byte[] Read(Stream stream, int count)
        {
            var bytes = new byte[count];
            for (int done = 0, got; done < count; done += got)
                if ((got = stream.Read(bytes, done, count - done)) == 0) throw new EndOfStreamException();
            return bytes;
        }

        static void Send(Stream stream, string json)
        {
            var bytes = new byte[4 + Encoding.UTF8.GetByteCount(json)];
            BitConverter.GetBytes(IPAddress.HostToNetworkOrder(bytes.Length - 4)).CopyTo(bytes, 0);
            Encoding.UTF8.GetBytes(json, 0, json.Length, bytes, 4);
            stream.Write(bytes, 0, bytes.Length);
        }
    }
}
